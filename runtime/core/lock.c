#include "core/lock.h"

#include "core/process.h"

#include <pthread.h>

void tally_lock(enum tally_lock_name name) {
  struct tally_lock *lock = &tally_process->locks->named[name];
  uintptr_t self = (uintptr_t)pthread_self();
  if (TALLY_LOAD(lock->holder) == self) {
    lock->depth++;
    return;
  }
  uint64_t signal_mask = tally_os_block_signals();
  if (!tally_process->locks->inhabited)
    tally_fork_start_child(false);
  uint32_t unheld = 0;
  if (!__atomic_compare_exchange_n(&lock->word, &unheld, 1, false, __ATOMIC_ACQUIRE,
                                   __ATOMIC_RELAXED))
    while (__atomic_exchange_n(&lock->word, 2, __ATOMIC_ACQUIRE) != 0)
      tally_os_wait(&lock->word, 2);
  TALLY_STORE(lock->holder, self);
  lock->depth = 1;
  lock->signal_mask = signal_mask;
}

void tally_unlock(enum tally_lock_name name) {
  struct tally_lock *lock = &tally_process->locks->named[name];
  if (--lock->depth > 0)
    return;
  uint64_t signal_mask = lock->signal_mask;
  TALLY_STORE(lock->holder, 0);
  if (__atomic_exchange_n(&lock->word, 0, __ATOMIC_RELEASE) == 2)
    tally_os_wake(&lock->word);
  tally_os_restore_signals(signal_mask);
}
