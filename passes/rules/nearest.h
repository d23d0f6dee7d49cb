/* Finds the name that a misspelt one most likely stands for. */
#ifndef TALLY_RULES_NEAREST_H
#define TALLY_RULES_NEAREST_H

#include <stddef.h>

/* How many letters must be added, removed, changed or swapped to make one name of the other,
 * whatever their case. SIZE_MAX if they are too far apart for `written` to be a slip. */
size_t tally_misspelling(const char *written, const char *known);

#endif
