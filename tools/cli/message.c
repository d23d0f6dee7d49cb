#include "cli/message.h"

#include "rules/nearest.h"
#include "support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { LONGEST_MESSAGE = 8192 };

__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments) {
  char message[LONGEST_MESSAGE];
  vsnprintf(message, sizeof message, format, arguments);
  /* In one piece, so that it does not mix with other processes' output. */
  char *safe = text_escape(message, ESCAPE_CONTROLS);
  fprintf(stderr, "tally: %s\n", safe);
  free(safe);
}

void cli_say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(format, arguments);
  va_end(arguments);
}

void cli_fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(format, arguments);
  va_end(arguments);
  exit(EXIT_ERROR);
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate) {
  enum { MOST_EDITS = 3 };
  const char *typed = suggestion->typed;
  size_t typed_length = strlen(typed), length = strlen(candidate);
  size_t allowed = MIN((typed_length + 2) / 3, MOST_EDITS);
  size_t distance = tally_edit_distance(typed, candidate, allowed, strncmp);
  /* A part of a word, such as "total" for "total_ns", ranks after any misspelling. */
  if (distance > allowed && (typed_length < 2 || !strstr(candidate, typed)))
    return;
  if (distance > allowed)
    distance = allowed + length - typed_length;
  if (!suggestion->nearest || distance < suggestion->distance) {
    suggestion->nearest = candidate;
    suggestion->distance = distance;
  }
}
