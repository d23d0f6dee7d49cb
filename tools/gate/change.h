/* One number of one record, or of a family of records, on both sides. */
#ifndef TALLY_GATE_CHANGE_H
#define TALLY_GATE_CHANGE_H

#include "gate/limits.h"
#include "gate/noise.h"
#include "gate/pairing.h"

enum evidence {
  EVIDENCE_CLEAR,     /* outside the run-to-run spread */
  EVIDENCE_NO_SPREAD, /* no spread is known */
  EVIDENCE_OVERFLOW,  /* a total is saturated, so the change is unknown */
  EVIDENCE_OFF,       /* a side had the record switched off, so the change is unknown */
  EVIDENCE_NOISY,
};

struct change {
  struct pair pair;   /* for a family, one of each side's members */
  const char *family; /* NULL for a single record */
  const char *field;  /* NULL for a counter's value */
  struct row row;
  long double sums[SIDES]; /* over all runs */
  double amount;           /* the mean after, less the one before */
  bool off[SIDES];
  enum evidence evidence;
  const struct limit *limit; /* NULL unless it is gated */
  bool past_threshold, fails;
};

/* The numbers that are compared are a kind's totals, as those carry their spread. This finds the
 * first from `field` on, or NULL. A kind's very first is what --min-count goes by. */
const struct record_field *next_measure(const struct record_field *field);

/* The side's part in a measure of the pair. */
struct total measure_total(const struct profile *profile, const struct record *record,
                           const struct record_field *measure);

/* The side's switch for the pair, though it may lack the record; NULL if that is always on. */
const struct standby *pair_standby(const struct profile *const profiles[SIDES],
                                   const struct pair *pair, enum side side);

/* Fills in all but what the gate decides. */
struct change change_measure(const struct profile *const profiles[SIDES], const struct pair *pair,
                             const struct record_field *measure);

/* Adds a record's change to that of its family, which starts as {0}. */
void change_add(struct change *total, const struct change *part);

static inline bool change_is_unknown(const struct change *change) {
  return change->evidence == EVIDENCE_OVERFLOW || change->evidence == EVIDENCE_OFF;
}

/* False if the side lacks the record, had it switched off, or overflowed. */
static inline bool change_has_mean(const struct change *change, enum side side) {
  const struct record *record = change->pair.records[side];
  return record && !change->off[side] &&
         !(record->overflow && change->evidence == EVIDENCE_OVERFLOW);
}

/* The record after, or else the one before. */
static inline const struct record *change_record(const struct change *change) {
  return pair_record(&change->pair);
}

#endif
