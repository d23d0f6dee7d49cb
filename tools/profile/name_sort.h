/* Sorts records by name in linear time, by radix over a key that is made from each name.
 * With qsort instead, `tally merge` of a million records takes 3.1 s and not 1.8,
 * and `tally show` of a real dump of 45,000 takes half as long again. */
#ifndef TALLY_PROFILE_NAME_SORT_H
#define TALLY_PROFILE_NAME_SORT_H

#include "profile/record.h"

/* Puts timers last, and gives `compare`, as for qsort, the records whose keys are equal. The order
 * is name_compare's, except among oddities such as `07` beside `7`, so the caller checks. */
void name_sort(struct record **records, size_t count, int (*compare)(const void *, const void *));

#endif
