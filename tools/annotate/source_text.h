/* Finding and reading the source files that a profile names. */
#ifndef TALLY_ANNOTATE_SOURCE_TEXT_H
#define TALLY_ANNOTATE_SOURCE_TEXT_H

#include "support/failure.h"

#include <stddef.h>
#include <stdint.h>

enum { SOURCE_MAX_SIZE = 256 << 20 };

/* Starts as {0}. */
struct source_options {
  const char **prefix_maps; /* each is "OLD=NEW"; the last that fits applies */
  size_t prefix_map_count, prefix_map_capacity;
  bool left_out;
};

/* Keeps the pointer. Fails if `map` is not "OLD=NEW". */
bool source_options_add_map(struct source_options *options, const char *map,
                            struct failure *failure);

struct source_text {
  char *path;    /* where it was looked for */
  char *problem; /* why there are no lines, or NULL */
  char **lines;  /* without their endings; line 1 is the first */
  size_t line_count;
  int64_t changed_ns; /* since 1970 */
  char *bytes;
};

struct source_text source_text_read(const char *path, const struct source_options *options);
void source_text_free(struct source_text *text);

#endif
