/* Exit statuses, and messages on standard error. Users' text in a message is made safe to show. */
#ifndef TALLY_CLI_MESSAGE_H
#define TALLY_CLI_MESSAGE_H

#include <stddef.h>

enum { EXIT_DONE = 0, EXIT_FINDING = 1, EXIT_ERROR = 2 };

/* Prints "tally: " and the message. */
void cli_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* The same, then exits with EXIT_ERROR. An unfinished output file is removed. */
_Noreturn void cli_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Finds what a mistyped word was meant to be. Start as {.typed = word}, and offer each candidate.
 */
struct suggestion {
  const char *typed;
  const char *nearest; /* NULL while nothing is close */
  size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);

#endif
