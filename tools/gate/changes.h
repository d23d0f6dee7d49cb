/* The report that `diff` prints. */
#ifndef TALLY_GATE_CHANGES_H
#define TALLY_GATE_CHANGES_H

#include "gate/diff.h"

#include <stdio.h>

/* `top` limits the rows of counts, and those of times; 0 is about a screenful of many. */
void changes_write(FILE *stream, const struct diff *diff, const struct diff_options *options,
                   size_t top);

#endif
