/* Pairs the records of two profiles, though the source has been edited or lies in another folder.
 * Records with equal names are paired, unless the evidence says that they count different code.
 * Files matter only for records that share a name. */
#ifndef TALLY_GATE_PAIRING_H
#define TALLY_GATE_PAIRING_H

#include "gate/renames.h"

struct pair {
  const struct record *records[SIDES]; /* one may be NULL */
  /* What was renamed in the old record's name. With only that record, the new name was not looked
   * for or not found. */
  struct rename *rename;
  bool uncertain;
  bool name_is_shared; /* with records of other files */
};

struct pairing {
  struct pair *pairs; /* a timer comes after its parent */
  size_t count;
  struct paths *paths;
  struct renames *renames;
  bool has_set_apart; /* some old record was kept from any new one that has its name */
};

/* What becomes of an old record whose code now has another name, or whose name other code has. */
enum renaming { RENAMES_IGNORED, RENAMES_SET_APART, RENAMES_FOLLOWED };

struct pairing pair_records(const struct profile *const profiles[SIDES], enum renaming renaming);
void pairing_free(struct pairing *pairing);

/* The new record, or else the old one. */
static inline const struct record *pair_record(const struct pair *pair) {
  return pair->records[pair->records[AFTER] ? AFTER : BEFORE];
}

static inline bool pair_is_renamed(const struct pair *pair) {
  return pair->rename && pair->records[AFTER];
}

#endif
