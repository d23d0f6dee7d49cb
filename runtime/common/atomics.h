/* Atomic access to plain integers and pointers. Cells have to be plain: compiled code and other
 * processes share them. */
#ifndef TALLY_COMMON_ATOMICS_H
#define TALLY_COMMON_ATOMICS_H

#include <stdbool.h>
#include <stdint.h>

#define TALLY_LOAD(place) __atomic_load_n(&(place), __ATOMIC_RELAXED)
#define TALLY_STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELAXED)
#define TALLY_ADD(place, value) __atomic_add_fetch(&(place), value, __ATOMIC_RELAXED)
#define TALLY_EXCHANGE(place, value) __atomic_exchange_n(&(place), value, __ATOMIC_RELAXED)
/* On failure, `expected` becomes what was found. */
#define TALLY_REPLACE(place, expected, value)                                                      \
  __atomic_compare_exchange_n(&(place), &(expected), value, false, __ATOMIC_RELAXED,               \
                              __ATOMIC_RELAXED)

/* Whoever acquires a published value also sees all that was written before it. */
#define TALLY_PUBLISH(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#define TALLY_ACQUIRE(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)

/* Keeps accesses in order as a signal handler on this thread sees them. */
#define TALLY_SIGNAL_FENCE() __atomic_signal_fence(__ATOMIC_SEQ_CST)

#endif
