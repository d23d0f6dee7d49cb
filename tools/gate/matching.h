/* Decides which functions and sites of the old program are which of the new. */
#ifndef TALLY_GATE_MATCHING_H
#define TALLY_GATE_MATCHING_H

#include "gate/spelling.h"
#include "gate/statistics.h"

/* A function or a numbered site, with all that one side's records tell about it. */
struct item {
  enum side side;
  const char *name; /* of the function */
  struct spelling spelling;
  bool is_own_name;    /* it is no function, but a name that the user chose */
  bool is_key;         /* only the keys of breakdowns name it */
  struct item *holder; /* the function of a site; NULL for a function */
  uint64_t series;     /* of a site; see struct mention */
  uint32_t number;     /* of a site */
  uint32_t line;       /* 0 if unknown */
  uint64_t file;       /* a hash of the path that both sides know it by; 0 if unknown */
  bool local;          /* the file is part of its identity */
  uint32_t hash;       /* its half of the fingerprint; 0 if unknown */
  uint64_t counts;     /* a hash of its records' means; 0 if they are all 0 */
  uint64_t sites;      /* of a function: a hash of its sites' numbers and fingerprints */

  /* The result. */
  struct item *partner;
  bool uncertain;
  bool displaced; /* it has no partner, and its number may now stand for something else */

  /* The rest is private. */
  uint64_t group, resolved;
  const struct item *anchor;
};

/* Whether it has a partner of the same name or, for a site, of the same number. */
static inline bool item_keeps_name(const struct item *item) {
  return item->partner && (item->holder ? item->number == item->partner->number
                                        : item->spelling.whole == item->partner->spelling.whole);
}

/* Each reorders the list, which holds both sides. Sites come after functions, and only those
 * whose function has a partner. */
void match_functions(struct item **list, size_t count);
void match_sites(struct item **list, size_t count);

#endif
