/* What logs hold beyond their sums: each event, and each closing of a timer. */
#ifndef TALLY_PROFILE_OCCURRENCE_H
#define TALLY_PROFILE_OCCURRENCE_H

#include "profile/profile.h"

/* Its pointers last until the log is delivered. */
struct occurrence {
  struct number value; /* an event's value, or a timer's self time */
  enum kind kind;      /* KIND_EVENT or KIND_TIMER */
  bool timed;          /* what follows `context` is known, as it is not in a .ev file */
  const char *name;
  const struct context *context; /* NULL if none */
  int64_t time_ns;               /* of the event or the timer's start, since 1970 */
  int64_t duration_ns;
  int64_t pid, thread;
  bool resumed;
};

/* Gives the contexts of many logs one identity. Starts as {0}. */
struct context_map {
  struct profile owner;         /* of the contexts that it returns */
  const struct context **known; /* by their index in the present log */
  size_t known_count, known_capacity;
};

/* NULL gives NULL. */
const struct context *context_map_get(struct context_map *map, const struct context *context);
/* To be called before contexts of another profile are looked up. */
void context_map_restart(struct context_map *map);
void context_map_free(struct context_map *map);

#endif
