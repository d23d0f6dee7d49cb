/* The runtime of `set runtime=bare`. Small processors come in too many kinds to keep a library for
 * each, so it is compiled for the target of each link, which takes a fraction of a second. */
#ifndef TALLY_COMPILE_BARE_RUNTIME_H
#define TALLY_COMPILE_BARE_RUNTIME_H

#include "compile/jobs.h"

/* Whether a file that the link names was compiled with `set runtime=bare`. */
bool bare_runtime_is_needed(const struct jobs *jobs);

/* Appends it to the arguments of a link, unless they name libtally-bare.a. */
void bare_runtime_add(const struct words *compiler, struct words *arguments,
                      const struct jobs *jobs);

/* Writes libtally-bare.a to `path`, for the target that the arguments choose. */
void bare_runtime_write_library(const struct words *compiler, const struct words *arguments,
                                const char *path);

#endif
