/* Names the rows of breakdowns by an enum, from the lists that their probes carry. */
#ifndef TALLY_IMAGE_ENUMERATORS_H
#define TALLY_IMAGE_ENUMERATORS_H

#include "image/totals.h"

/* A hash table of the breakdowns. Zeroed, it is empty. */
struct tally_enumerators {
  struct tally_enum_breakdown *places;
  size_t mask;
};

/* Returns false if memory runs out. */
bool tally_enumerators_collect(struct tally_enumerators *enumerators,
                               const struct tally_image *image, struct tally_pool *pool);

/* The enumerator of a row such as `entry/f:by-state/2`, which is `*length` bytes long; or NULL.
 * `file` is NULL unless the row is file-local. */
const char *tally_enumerators_find(const struct tally_enumerators *enumerators, const char *row,
                                   const char *file, size_t *length);

#endif
