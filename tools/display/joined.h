/* Several names in one line or field. What would pass for a separator is written as `\xHH`, as is
 * what a terminal must not see. */
#ifndef TALLY_DISPLAY_JOINED_H
#define TALLY_DISPLAY_JOINED_H

#include "profile/record.h"

#include <stdio.h>

/* Writes `length` bytes of text. Backslashes, tabs and line ends are always escaped. */
void joined_write(FILE *stream, const char *text, size_t length, const char *separators);

/* The caller frees these. `root;child;timer` */
char *joined_path(const struct record *timer);
/* `outer=value;inner=value`; empty for NULL. */
char *joined_context(const struct context *context);

#endif
