/* For how long the records of `standby` rules were switched on. A switch goes by a name alone, so
 * it stands for every path of a timer, and for contexts and ticks, which are no records. */
#ifndef TALLY_PROFILE_STANDBY_H
#define TALLY_PROFILE_STANDBY_H

#include "common/standby_line.h"

struct standby {
  const char *name;
  struct tally_standby_state state; /* times are summed over processes */
};

/* Starts as {0}. */
struct standbys {
  struct standby **items;
  size_t count, capacity;
  struct standby_entry *table;
};

/* NULL if there is none of exactly this name. */
struct standby *standbys_find(const struct standbys *standbys, const char *name);
/* The switch of the record with this name: its own, or for a row of a breakdown or of what was left
 * out, that of the whole. NULL for a record that is always on. */
const struct standby *standby_of(const struct standbys *standbys, const char *name);

/* Whether it was off throughout, so that a number of 0 is no measurement. `standby` may be NULL. */
static inline bool standby_was_never_on(const struct standby *standby) {
  return standby && standby->state.on_ns == 0;
}

/* The part of the time for which it was on, from 0 to 1. */
double standby_share(const struct standby *standby);

/* Merges into the one of that name, which it adds if need be. */
void standbys_add(struct standbys *standbys, const struct standby *added);
void standbys_subtract(struct standbys *later, const struct standbys *earlier);
void standbys_sort(struct standbys *standbys);
void standbys_free(struct standbys *standbys);

#endif
