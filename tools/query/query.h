/* The numbers that commands report, under the field names of `get` and of the JSON export. */
#ifndef TALLY_QUERY_QUERY_H
#define TALLY_QUERY_QUERY_H

#include "profile/profile.h"

struct field {
  const char *name;
  struct number (*read)(const struct profile *profile, const struct record *record);
  enum tally_field_type type;
};

/* A kind's numeric fields, the default first, up to one with a NULL name. */
const struct field *kind_fields(enum kind kind);
/* NULL if the kind has no such field. */
const struct field *kind_field(enum kind kind, const char *name);

/* Lists the fields of all kinds, each name once, and returns how many there are. */
enum { MAX_FIELD_NAMES = 2 * TALLY_FIELDS };
size_t all_field_names(const char *names[MAX_FIELD_NAMES]);

int64_t gauge_level(const struct profile *profile, const struct record *gauge);

/* The least value that `share` (0 to 1) of the samples do not exceed. Unless `exact`, it is only
 * an upper bound: the end of a bucket. The histogram must have samples. */
struct percentile {
  int64_t value;
  bool exact;
};
struct percentile hist_percentile(const struct record *hist, double share);

/* Did timing it cost so much, beside its own time, that the time cannot be trusted? */
bool timer_is_too_short(const struct record *timer);

/* Adds to the empty `flat` one root for each name of timer, with recursion counted once. */
void profile_flatten_timers(struct profile *flat, struct profile *profile);

/* "fn=parse, phase=2", outermost first; "" for NULL. The caller frees it. */
char *context_text(const struct context *context);

/* Adds up the records of a kind and name into one, which it adds to `result`: over files, over a
 * counter's parts, an event's contexts and a timer's paths. `*total` is NULL if there are none. */
bool profile_total(struct profile *profile, enum kind kind, const char *name,
                   struct profile *result, struct record **total, struct failure *failure);

#endif
