/* A histogram's buckets, as bars. */
#ifndef TALLY_SHOW_CHART_H
#define TALLY_SHOW_CHART_H

#include "show/section.h"

/* Prints at most `room` rows, in line with the section's table. The histogram must have samples.
 * Returns whether some buckets had to share a row. */
bool chart_print(const struct section *section, const struct record *record, size_t room);

#endif
