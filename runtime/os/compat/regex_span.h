/* Matching a regex against the start of a text, for which POSIX has no flag and musl has none. */
#ifndef TALLY_OS_COMPAT_REGEX_SPAN_H
#define TALLY_OS_COMPAT_REGEX_SPAN_H

#include <regex.h>
#include <stdbool.h>

#ifdef REG_STARTEND

/* Whether the regex matches within the first `length` bytes, as if the text ended there. */
static inline bool tally_regex_matches_span(const regex_t *regex, const char *text, size_t length) {
  regmatch_t span = {.rm_so = 0, .rm_eo = (regoff_t)length};
  return regexec(regex, text, 1, &span, REG_STARTEND) == 0;
}

#else

#include <stdlib.h>
#include <string.h>

/* The copy may use malloc, since regexec does so anyway. */
static inline bool tally_regex_matches_span(const regex_t *regex, const char *text, size_t length) {
  char *copy = strndup(text, length);
  bool matches = copy && regexec(regex, copy, 0, NULL, 0) == 0;
  free(copy);
  return matches;
}

#endif

#endif
