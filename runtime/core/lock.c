#include "core/lock.h"

#include "common/atomics.h"
#include "os/os.h"
#include "os/thread_pointer.h"

struct lock {
  uint32_t word; /* 0 free, 1 held, 2 held and awaited */
  uint32_t depth;
  uintptr_t holder;
  uint64_t signal_mask;
};

/* The locks live in a page that a forked child gets as zeros, so the child finds them free. */
struct page {
  bool in_use;
  struct lock locks[TALLY_LOCKS];
};

static struct page **page;
static void (*start_child)(void);

void tally_lock_attach(struct tally_shared *shared, void (*on_unseen_fork)(void)) {
  page = tally_shared_take(shared, sizeof(void *));
  start_child = on_unseen_fork;
}

bool tally_lock_create(void) {
  if (!(*page = tally_os_map(sizeof **page)))
    return false;
  tally_os_wipe_on_fork(*page, sizeof **page);
  tally_lock_after_fork();
  return true;
}

bool tally_lock_shows_fork(void) { return !(*page)->in_use; }

void tally_lock_after_fork(void) { **page = (struct page){.in_use = true}; }

void tally_lock(enum tally_lock_name name) {
  struct lock *lock = &(*page)->locks[name];
  uintptr_t self = tally_os_thread_pointer();
  if (TALLY_LOAD(lock->holder) == self) {
    lock->depth++;
    return;
  }
  uint64_t signal_mask = tally_os_block_signals();
  if (tally_lock_shows_fork())
    start_child();
  uint32_t unheld = 0;
  if (!__atomic_compare_exchange_n(&lock->word, &unheld, 1, false, __ATOMIC_SEQ_CST,
                                   __ATOMIC_RELAXED))
    while (__atomic_exchange_n(&lock->word, 2, __ATOMIC_SEQ_CST) != 0)
      tally_os_wait(&lock->word, 2);
  TALLY_STORE(lock->holder, self);
  lock->depth = 1;
  lock->signal_mask = signal_mask;
}

void tally_unlock(enum tally_lock_name name) {
  struct lock *lock = &(*page)->locks[name];
  if (--lock->depth > 0)
    return;
  uint64_t signal_mask = lock->signal_mask;
  TALLY_STORE(lock->holder, 0);
  if (__atomic_exchange_n(&lock->word, 0, __ATOMIC_RELEASE) == 2)
    tally_os_wake(&lock->word);
  tally_os_restore_signals(signal_mask);
}

void tally_lock_await_holder(enum tally_lock_name name) {
  /* Unlike a load, this also shows the caller's earlier writes to the next holder. */
  if (__atomic_fetch_or(&(*page)->locks[name].word, 0, __ATOMIC_SEQ_CST)) {
    tally_lock(name);
    tally_unlock(name);
  }
}
