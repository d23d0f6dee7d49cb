/* Patterns that live on the heap, for the pass and the command. The runtime may not use malloc. */
#ifndef TALLY_COMMON_PATTERN_HEAP_H
#define TALLY_COMMON_PATTERN_HEAP_H

#include "common/pattern_parts.h"

#include <stdlib.h>

/* As tally_pattern_compile_in. */
static inline struct tally_pattern *tally_pattern_compile(const char *text,
                                                          struct tally_pattern_error *error) {
  *error = (struct tally_pattern_error){0, "out of memory"};
  void *memory = calloc(1, tally_pattern_size(text));
  struct tally_pattern *pattern = memory ? tally_pattern_compile_in(memory, text, error) : NULL;
  if (!pattern)
    free(memory);
  return pattern;
}

static inline void tally_pattern_free(struct tally_pattern *pattern) {
  if (pattern && pattern->has_regex)
    regfree(&pattern->regex);
  free(pattern);
}

#endif
