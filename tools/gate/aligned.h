/* Copies of two profiles that have the same records in the same order, so that the rows of any
 * report on one correspond to those of the other. Both use the new names and places. A record
 * that a side lacks is there, but not `filled`. */
#ifndef TALLY_GATE_ALIGNED_H
#define TALLY_GATE_ALIGNED_H

#include "gate/pairing.h"

struct aligned {
  struct profile profiles[SIDES];
  /* By a record's index on its own side: its copy in profiles[AFTER], or NULL if it is in no pair.
   */
  struct record **copies[SIDES];
};

struct aligned aligned_build(const struct profile *const originals[SIDES], const struct pair *pairs,
                             size_t pair_count);
void aligned_free(struct aligned *aligned);

#endif
