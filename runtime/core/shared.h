/* A process may hold many copies of the runtime's code, one in each library that links it. They all
 * work on the same state, in one mapping that outlives any of them.
 *
 * A module that has state keeps its struct private, and takes its part of the mapping in a function
 * named tally_MODULE_attach. Every copy calls those in the same order, and so gets the same parts.
 */
#ifndef TALLY_CORE_SHARED_H
#define TALLY_CORE_SHARED_H

#include <stddef.h>
#include <stdint.h>

struct tally_shared {
  uintptr_t next;
};

/* The next part, which the first copy finds zeroed. */
static inline void *tally_shared_take(struct tally_shared *shared, size_t size) {
  enum { ALIGNMENT = 16 };
  uintptr_t part = shared->next;
  shared->next += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  return (void *)part;
}

#endif
