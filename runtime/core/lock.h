/* The locks of the slow paths. Signals are blocked while one is held, and a holder runs none of the
 * host's code, so a probe never waits for its own thread. Locks may be taken again by their holder.
 *
 * No lock is held across fork: that deadlocks with a signal handler that probes inside malloc. A
 * child finds the locks free instead, so a holder must order its writes such that stopping after
 * any of them leaves sound state. Publishing last is enough. */
#ifndef TALLY_CORE_LOCK_H
#define TALLY_CORE_LOCK_H

#include <stdint.h>

/* In the order in which they are taken. */
enum tally_lock_name {
  TALLY_LOCK_OUTPUT, /* files and baselines */
  TALLY_LOCK_STATE,  /* all that is created */
  TALLY_LOCKS,
};

struct tally_lock {
  uint32_t word; /* 0 free, 1 held, 2 held and awaited */
  uint32_t depth;
  uintptr_t holder;
  uint64_t signal_mask;
};

/* A page that a child gets as zeros. */
struct tally_locks {
  uint32_t inhabited;
  struct tally_lock named[TALLY_LOCKS];
};

void tally_lock(enum tally_lock_name name);
void tally_unlock(enum tally_lock_name name);

#endif
