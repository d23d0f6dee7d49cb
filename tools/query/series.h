/* How numbers change from one window or snapshot to the next. Each kind and name has one number: a
 * counter's total with its parts, a gauge's level, a timer's self time, or how many samples or
 * events there were. */
#ifndef TALLY_QUERY_SERIES_H
#define TALLY_QUERY_SERIES_H

#include "profile/profile.h"
#include "support/hash.h"

struct point {
  size_t step;
  int64_t value;
};

struct series {
  const char *name;
  enum kind kind;
  struct point *points; /* by step; a step without one has the value 0 */
  size_t point_count, point_capacity;
  /* How many millionths of each step it was on for; NULL if it is not on standby. */
  const struct series *on;
  UT_hash_handle hh;
};

struct step {
  int64_t start_ns, stop_ns;
};

/* Starts as {0}. */
struct timeline {
  struct step *steps;
  size_t step_count, step_capacity;
  struct series **series; /* in the order of their first points */
  size_t series_count, series_capacity;
  struct series *by_name[KINDS];
  struct series *switches; /* by name, for `on` */
  struct pool pool;
};

/* Adds the profile as the next step. Sorts it. */
void timeline_add(struct timeline *timeline, struct profile *profile);
/* Sets each series' `on`. `whole` is the sum of the steps, which this sorts. A total is on while
 * any of its parts is. */
void timeline_link_switches(struct timeline *timeline, struct profile *whole);
/* NULL if that number has always been 0. */
const struct series *timeline_find(const struct timeline *timeline, enum kind kind,
                                   const char *name);
void timeline_free(struct timeline *timeline);

#endif
