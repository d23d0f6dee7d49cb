/* How code that never prints says what went wrong. */
#ifndef TALLY_SUPPORT_FAILURE_H
#define TALLY_SUPPORT_FAILURE_H

#include <stdbool.h>

struct failure {
  char text[4608]; /* room for a path and a cause */
};

/* Both return false, so that a caller can `return fail(…)`. The arguments may include the
 * failure's present text. */
bool fail(struct failure *failure, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Puts "PATH:LINE: " before the present text. */
bool fail_at(struct failure *failure, const char *path, unsigned long line);

#endif
