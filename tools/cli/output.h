/* A command's output: standard output, or a file that appears whole or not at all. */
#ifndef TALLY_CLI_OUTPUT_H
#define TALLY_CLI_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

struct output {
  FILE *stream;
  const char *path; /* for messages */
  /* The file behind `stream`, for libraries that want a path. NULL for standard output, a pipe or
   * a device, which are written directly. */
  char *temporary;
  char *destination;
};

/* NULL and "-" are standard output. One output may be open at a time. If the command exits or is
 * interrupted before output_close, the file at `path` is untouched. If `path` ends in `.gz`, the
 * stream compresses, and has no descriptor. */
struct output output_open(const char *path);
/* The same, but it never compresses. */
struct output output_open_verbatim(const char *path);

/* Fails if anything could not be written, unless the reader of a pipe has just gone away. */
void output_close(struct output *output);
/* The same, but if there is a file at the path by now, leaves that as it is and returns false. */
bool output_close_as_new(struct output *output);

/* Leaves the file at the path as it was. */
void output_abandon(struct output *output);

#endif
