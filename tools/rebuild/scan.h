/* Looks through a project's folders for what the records do not tell. Times are in nanoseconds. */
#ifndef TALLY_REBUILD_SCAN_H
#define TALLY_REBUILD_SCAN_H

#include "compile/artifact.h"

/* When a source, a header or a description of the build last changed, in `project` or wherever the
 * artifacts have sources or look for headers. */
int64_t scan_last_edit(const char *project, const struct artifacts *artifacts);

/* The files that match `pattern` in and below the folders where compilers ran, and that were
 * written between two times. They are sorted. */
struct words scan_products(const struct artifacts *artifacts, const char *pattern, int64_t after,
                           int64_t before);

#endif
