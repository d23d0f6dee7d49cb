/* A verb describes itself, and its parsing and --help follow from that. To add one, write
 * cmd/VERB.c and add it to the table in main.c. */
#ifndef TALLY_CLI_VERB_H
#define TALLY_CLI_VERB_H

#include <getopt.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Keys below this are also the option's one-letter form. */
enum { CLI_LONG_ONLY = 256 };

struct cli_option {
  const char *name; /* without dashes */
  int key;
  const char *argument; /* as --help calls it; NULL if it takes none */
  const char *help;
};

struct verb {
  const char *name;
  const char *summary;              /* one line, lower case */
  const char *synopsis;             /* what follows "tally VERB" */
  const char *description;          /* wrapped lines for --help; may be NULL */
  const struct cli_option *options; /* up to one with a NULL name; may be NULL */
  const char *examples;             /* whole commands, one a line */
  bool runs_command;                /* options end at the first operand */
  /* argv[0] is the verb. Returns the exit status. */
  int (*run)(int argc, char **argv);
};

/* getopt_long over the verb's options: the next key, with `optarg` set, or -1, with the operands
 * from `optind`. Answers --help and refuses mistakes itself, by exiting. */
int cli_next_option(const struct verb *verb, int argc, char **argv);

void cli_print_help(const struct verb *verb);
/* Fails with the message and the verb's synopsis. */
_Noreturn void cli_fail_usage(const struct verb *verb, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Values of options. Each fails with a message that names `option`, such as "--top". */

int64_t cli_parse_count(const char *option, const char *text);
/* The argument of --top; SIZE_MAX for 0, which means no limit. */
size_t cli_parse_top(const char *text);
/* "5%" is 0.05. */
double cli_parse_percentage(const char *option, const char *text);
/* The index of `text` in `choices`, which ends in NULL. */
size_t cli_parse_choice(const char *option, const char *text, const char *const *choices);

#endif
