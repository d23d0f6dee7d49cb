/* The locks of the slow paths. Signals are blocked while one is held, and a holder runs none of the
 * host's code, so a probe never waits for its own thread. Locks may be taken again by their holder.
 *
 * No lock is held across fork: that deadlocks with a signal handler that probes inside malloc. A
 * child finds the locks free instead, so a holder must order its writes such that stopping after
 * any of them leaves sound state. Publishing last is enough. */
#ifndef TALLY_CORE_LOCK_H
#define TALLY_CORE_LOCK_H

#include "core/shared.h"

#include <stdbool.h>

/* In the order in which they are taken. */
enum tally_lock_name {
  TALLY_LOCK_OUTPUT, /* files and baselines */
  TALLY_LOCK_STATE,  /* all that is created */
  TALLY_LOCKS,
};

/* A child that bypassed fork's handlers is noticed when it first takes a lock. `on_unseen_fork`
 * then runs, with signals blocked, and must call tally_lock_after_fork. */
void tally_lock_attach(struct tally_shared *shared, void (*on_unseen_fork)(void));
bool tally_lock_create(void);
/* Whether the caller is a child that has not called tally_lock_after_fork, as far as the kernel
 * tells. */
bool tally_lock_shows_fork(void);
void tally_lock_after_fork(void);

void tally_lock(enum tally_lock_name name);
void tally_unlock(enum tally_lock_name name);

/* Waits for the present holder, if any, to let go. Makes no system call if there is none. */
void tally_lock_await_holder(enum tally_lock_name name);

#endif
