/* Finds which records of two profiles are the same thing, though the source has been edited or lies
 * in another folder. Lines never matter, and files only tell namesakes apart. */
#ifndef TALLY_GATE_PAIRING_H
#define TALLY_GATE_PAIRING_H

#include "gate/statistics.h"
#include "profile/profile.h"

struct pair {
  const struct record *records[SIDES]; /* one may be NULL */
  bool has_namesakes;                  /* in other files */
};

/* The caller frees the result. */
struct pair *pair_records(const struct profile *const profiles[SIDES], size_t *count);

#endif
