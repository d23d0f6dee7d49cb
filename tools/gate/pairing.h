/* Pairs the records of two profiles, though the source has been edited or lies in another folder.
 * Line numbers never matter, and files matter only for records that share a name. */
#ifndef TALLY_GATE_PAIRING_H
#define TALLY_GATE_PAIRING_H

#include "gate/statistics.h"
#include "profile/profile.h"

struct pair {
  const struct record *records[SIDES]; /* one may be NULL */
  bool name_is_shared;                 /* with records of other files */
};

/* The caller frees the result. */
struct pair *pair_records(const struct profile *const profiles[SIDES], size_t *count);

#endif
