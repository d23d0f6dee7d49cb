/* What the runtime keeps for a thread. Nothing is folded when a thread ends: a later thread takes
 * over its shards once the kernel has forgotten it. So its last destructor still counts, readers
 * race with nothing, and memory follows the number of threads alive at once. */
#ifndef TALLY_CORE_THREAD_H
#define TALLY_CORE_THREAD_H

#include "core/shared.h"
#include "os/thread_pointer.h"
#include "tally_abi_callers.h"

#include <stdbool.h>

struct tally_thread {
  struct tally_thread *older, *next_vacant;
  struct tally_stack *reusable_stack; /* an earlier thread's */
  uint32_t life;                      /* how many threads have used this struct */

  /* The rest starts as zeros for each thread. */
  struct tally_stack *stack;
  uintptr_t pointer;
  uint32_t tag;           /* see tally_os_thread_tag */
  int id;                 /* the system's; 0 if unknown, and then this is never taken over */
  uint64_t ordinal;       /* 0 until it is asked for */
  struct tally_call call; /* used only where the process has no __tally_call */
  bool has_pulsed, has_ticked;
  volatile bool is_matching; /* an event's name, which with a regex may run the program's malloc */
};

void tally_thread_attach(struct tally_shared *shared);
/* Offers this copy's thread-local variable, if it has one, to all copies. */
void tally_thread_start(void);
void tally_thread_after_fork(void);

/* The calling thread's struct, made on first use; NULL if memory has run out. */
struct tally_thread *tally_thread(void);
/* The same, or NULL if it has none yet. */
struct tally_thread *tally_thread_if_any(void);

/* See tally_os_thread_slot. */
extern __attribute__((visibility("hidden"))) intptr_t tally_thread_slot;

/* A few instructions that give what tally_thread_if_any does, or else NULL. They are safe before
 * the runtime has started. */
static inline struct tally_thread *tally_thread_if_cached(void) {
  intptr_t slot = __atomic_load_n(&tally_thread_slot, __ATOMIC_RELAXED);
  return slot ? *(struct tally_thread **)(tally_os_thread_pointer() + (uintptr_t)slot) : NULL;
}

/* From 1, in the order in which threads first need one. */
uint64_t tally_thread_ordinal(struct tally_thread *thread);

#endif
