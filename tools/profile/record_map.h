/* Finds, for each record of one profile, the same record in another. That takes more than a name,
 * as a timer's parent and an event's context are pointers into their own profile. */
#ifndef TALLY_PROFILE_RECORD_MAP_H
#define TALLY_PROFILE_RECORD_MAP_H

#include "profile/profile.h"

struct record_map {
  struct profile *into;
  const struct context **contexts; /* by index in the other profile */
  struct record **timers;          /* likewise */
};

/* Adds the contexts of `from` to `into`. */
struct record_map record_map_begin(struct profile *into, const struct profile *from);
void record_map_end(struct record_map *map);

/* A record's key in `into`. A timer's parent must have been added. */
struct record_key record_map_key(const struct record_map *map, const struct record *record);
/* Finds or adds the record with that key, and remembers it as standing for `record`. */
struct record *record_map_add_as(struct record_map *map, const struct record *record,
                                 const struct record_key *key);
/* The same under the key that record_map_key gives. */
struct record *record_map_add(struct record_map *map, const struct record *record);

#endif
