/* Carries the identities of one profile's records over into another profile. */
#ifndef TALLY_PROFILE_COUNTERPART_H
#define TALLY_PROFILE_COUNTERPART_H

#include "profile/profile.h"

struct counterparts {
  struct profile *into;
  const struct context **contexts; /* by index in the other profile */
  struct record **timers;          /* likewise */
};

/* Adds the contexts of `from` to `into`. */
struct counterparts counterparts_begin(struct profile *into, const struct profile *from);
void counterparts_end(struct counterparts *counterparts);

/* A record's key in `into`. A timer's parent must have been given its counterpart. */
struct record_key counterpart_key(const struct counterparts *counterparts,
                                  const struct record *record);
/* Finds or adds the record with that key, and remembers it as the counterpart of `record`. */
struct record *counterpart_at(struct counterparts *counterparts, const struct record *record,
                              const struct record_key *key);
/* The two together. */
struct record *counterpart_of(struct counterparts *counterparts, const struct record *record);

#endif
