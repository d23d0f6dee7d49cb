/* What the reader of a file format is given. To add a format, add a row to the table in source.c.
 */
#ifndef TALLY_IO_SOURCE_H
#define TALLY_IO_SOURCE_H

#include "io/input.h"
#include "io/lines.h"

struct source {
  struct lines lines;
  const struct input_hooks *hooks;
  struct profile *into;
  struct line_cache *cache;
  struct failure *failure;
};

struct source_format {
  /* `head` is the start of the file after any byte-order mark and blank lines. It ends in NUL. */
  bool (*recognizes)(const char *head);
  /* Builds a profile of each dump or log in source->lines and delivers it. False stops all input.
   */
  bool (*read)(struct source *source);
};

/* Hands over a finished part of the input, and leaves `part` as {0}. If false, return false. */
bool source_deliver(struct source *source, struct profile *part);

/* Reports that the present part is damaged at the present line; source->failure holds the cause.
 * True if the reader should drop that part and go on; if false, return false. */
bool source_reject(struct source *source);

/* For input.c. Any number of inputs may be read between these two. */
struct source source_begin(struct profile *into, const struct input_hooks *hooks,
                           struct failure *failure);
void source_end(struct source *source);
bool source_read_path(struct source *source, const char *path);
bool source_read_dumps(struct source *source, const char *path, int descriptor);
bool source_read_memory(struct source *source, const char *bytes, size_t size);

#endif
