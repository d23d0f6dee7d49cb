/* What the runtime keeps for a thread. Nothing is folded when a thread ends: a later thread takes
 * over its shards once the kernel has forgotten it. So its last destructor still counts, readers
 * race with nothing, and memory follows the number of threads alive at once. */
#ifndef TALLY_CORE_THREAD_H
#define TALLY_CORE_THREAD_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct tally_thread {
  struct tally_thread *older, *next_vacant;
  struct tally_stack *stack;
  int id;           /* the system's; 0 if unknown, and then it is never taken over */
  uint32_t life;    /* how many threads have lived here */
  uint64_t ordinal; /* 0 until it is asked for */
  bool has_pulsed, has_ticked;
};

struct tally_threads {
  struct tally_thread *newest, *vacant;
  uint64_t arrivals_before_sweep;
  uint64_t last_ordinal;
  pthread_key_t key; /* lets each copy of the runtime find the same thread */
  bool has_key;
};

/* The caller's; NULL if memory has run out. */
struct tally_thread *tally_thread(void);
/* The same, or NULL if it has none yet. */
struct tally_thread *tally_thread_if_any(void);

/* From 1, in the order in which threads first need one. */
uint64_t tally_thread_ordinal(struct tally_thread *thread);

void tally_thread_after_fork(void);

#endif
