/* The names of the files that the runtime writes, from a pattern such as TALLY_FILE. */
#ifndef TALLY_FILES_PATH_H
#define TALLY_FILES_PATH_H

#include "common/out.h"

#include <stdbool.h>

/* Expands every field of `text` but %p, which differs after a fork. The result is a pattern. */
void tally_path_expand(struct tally_out *pattern, const char *text);

bool tally_path_has_process_id(const char *pattern);
/* out.tally becomes out.%p.tally. */
void tally_path_add_process_id(struct tally_out *out, const char *pattern);

/* The path for this process, with `number` before its extension unless that is 0. */
void tally_path_write(struct tally_out *path, const char *pattern, int number);

/* Up to and including the last slash. */
size_t tally_path_folder_length(const char *path);

/* The process's own descriptor that a path such as /dev/stdout names, or -1. */
int tally_path_descriptor(const char *path);

#endif
