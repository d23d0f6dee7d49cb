/* The tree of timers. A path is one timer inside a chain of others. */
#ifndef TALLY_BARE_TIMERS_H
#define TALLY_BARE_TIMERS_H

#include "bare/cells.h"

/* A path's ID is the index of its first cell, and is greater than its parent's. Path 0 is the root,
 * which has no timer. */
struct tally_bare_path {
  uint64_t calls;
  /* The low bits count the tasks that are in this path now. The rest is the time so far, less the
   * time at which each of those came in. So one addition starts or stops it. */
  uint64_t time;
  uint64_t self_ns, total_ns; /* set by tally_bare_settle_paths */
  const struct tally_bare_record *timer;
  uint16_t parent, sibling;
  uint32_t child; /* the newest */
};

/* Only a program with timers has these. */
#pragma weak __tally_bare_paths
#pragma weak __tally_bare_last_path

static inline struct tally_bare_path *tally_bare_path(uint32_t id) {
  return (void *)(__tally_bare_paths + id);
}

/* Works out each path's times up to now, and returns the greatest ID. With `restart`, the paths
 * then count from zero. */
uint32_t tally_bare_settle_paths(bool restart);

#endif
