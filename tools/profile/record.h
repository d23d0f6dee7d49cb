/* The five kinds of record, and how two of them add. docs/format.md gives each field's meaning. */
#ifndef TALLY_PROFILE_RECORD_H
#define TALLY_PROFILE_RECORD_H

#include "support/failure.h"
#include "support/number.h"

#include <stddef.h>

enum kind { KIND_COUNT, KIND_HIST, KIND_GAUGE, KIND_TIMER, KIND_EVENT };
enum { KINDS = KIND_EVENT + 1 };

/* "count", "hist", … */
const char *kind_name(enum kind kind);

/* A sum over runs, with its spread. */
struct total {
  int64_t value;
  int64_t loose;   /* the part of `value` that belongs to no known run */
  uint128 squares; /* of each run's share of the rest */
};

struct bucket {
  int64_t low, count;
};

struct hist {
  struct total sum;
  int64_t min, max;       /* meaningless without samples */
  struct bucket *buckets; /* those that are not empty, ascending */
  uint32_t bucket_count;
  uint32_t split;
  bool ticks, bounds;
};

struct gauge {
  struct total peaks;
  int64_t max, capacity, inherited;
  int64_t ticks, level_sum, full;
  bool measured; /* `max` and `inherited` have been set */
  bool bounds;
};

struct timer {
  struct total total_ns, self_ns;
  int64_t cost_ns;
  struct record *parent; /* NULL for a root */
  uint32_t depth;        /* 0 for a root */
};

/* Unique within its profile, so equal contexts are equal pointers. */
struct context {
  const struct context *parent; /* NULL if outermost */
  const char *key, *value;
  uint32_t depth; /* 0 if outermost */
  uint32_t index; /* in profile->contexts */
};

struct event {
  int128 sum, min, max;
  double real_sum, real_min, real_max;
  const struct context *context; /* NULL if none */
  bool has_integers, has_reals, bounds;
};

struct record {
  /* A counter's value, a histogram's or event's count, a timer's calls, or a gauge's level. Read
   * the last through gauge_level. */
  struct total number;
  const char *name;
  const char *file;            /* NULL if unknown; equal paths in a profile are equal pointers */
  int64_t sites, module_sites; /* read through record_sites */
  union {                      /* by kind; a counter has none */
    struct hist *hist;
    struct gauge *gauge;
    struct timer *timer;
    struct event *event;
  };
  uint32_t name_length;
  uint32_t line;  /* 0 if unknown */
  uint32_t index; /* in profile->records */
  uint8_t kind;   /* enum kind */
  bool local;     /* `file` is part of its identity */
  bool overflow;
};

/* What a total is when a dump of so many runs says nothing of its spread. */
struct total total_of(int64_t value, int64_t runs);

/* Sums stop at the limits of 64 bits and set `*overflow`; once it is set, a limit is never left. */
int64_t add_saturating(int64_t a, int64_t b, bool *overflow);
void total_add(struct total *into, const struct total *from, bool *overflow);

/* Adds all but the identity and the location. Fails, changing nothing, for histograms with
 * different buckets. */
bool record_add(struct record *into, const struct record *from, struct failure *failure);

/* Counts one occurrence of an event; profile_settle then gives the count its spread. */
void record_add_event(struct record *event, struct number value);

/* The totals that carry a spread. Returns how many. */
enum { RECORD_MAX_TOTALS = 3 };
size_t record_totals(struct record *record, struct total *totals[RECORD_MAX_TOTALS]);

/* Are its extremes only bounds? */
bool record_has_bounds(const struct record *record);

/* The static twin. */
int64_t record_sites(const struct record *record);

/* The greatest value of a bucket. */
int64_t bucket_high(const struct hist *hist, const struct bucket *bucket);

#endif
