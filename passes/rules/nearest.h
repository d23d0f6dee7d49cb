/* Finds the name that a misspelt one most likely stands for. */
#ifndef TALLY_RULES_NEAREST_H
#define TALLY_RULES_NEAREST_H

#include <stddef.h>

/* How many letters must be added, removed, changed or swapped to make one name of the other, or
 * SIZE_MAX if that is above `most`. `compare` is strncmp or strncasecmp. */
size_t tally_edit_distance(const char *written, const char *known, size_t most,
                           int (*compare)(const char *, const char *, size_t));

/* The same whatever their case, with a limit below which `written` is likely to be a slip. */
size_t tally_misspelling(const char *written, const char *known);

#endif
