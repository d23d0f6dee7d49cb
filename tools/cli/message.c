#include "cli/message.h"

#include "support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_MESSAGE = 8192, LONGEST_WORD = 255 };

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

static size_t lesser(size_t a, size_t b) { return a < b ? a : b; }

/* Insertions, deletions, replacements and swaps of neighbours. Only three rows are kept. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
  size_t rows[3][LONGEST_WORD + 1] = {{0}};
  for (size_t i = 0; i <= a_length; i++) {
    size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    for (size_t j = 0; j <= b_length; j++) {
      if (i == 0 || j == 0) {
        row[j] = i + j;
        continue;
      }
      row[j] = lesser(lesser(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = lesser(row[j], two_above[j - 2] + 1);
    }
  }
  return rows[a_length % 3][b_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate) {
  enum { MOST_EDITS = 3 };
  const char *typed = suggestion->typed;
  size_t typed_length = strlen(typed), length = strlen(candidate);
  size_t allowed = lesser((typed_length + 2) / 3, MOST_EDITS), distance = allowed + 1;
  if (length <= LONGEST_WORD && length <= typed_length + allowed &&
      typed_length <= length + allowed)
    distance = edit_distance(typed, typed_length, candidate, length);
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
