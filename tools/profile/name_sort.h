/* Sorts records by name. As with strxfrm, each name is first turned into a key that strcmp can
 * compare. With name_compare alone, `tally merge` of a million records takes 3.6 s and not 2.3. */
#ifndef TALLY_PROFILE_NAME_SORT_H
#define TALLY_PROFILE_NAME_SORT_H

#include "profile/record.h"

/* Puts timers last, and gives `compare`, as for qsort, the records whose keys are equal. The order
 * is name_compare's, except among oddities such as `07` beside `7`, so the caller checks. */
void name_sort(struct record **records, size_t count, int (*compare)(const void *, const void *));

#endif
