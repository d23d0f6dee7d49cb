/* The start and end of one copy of the runtime. */
#ifndef TALLY_LIFE_START_H
#define TALLY_LIFE_START_H

#include "common/atomics.h"

extern __attribute__((visibility("hidden"))) bool tally_started;

bool tally_start(void);

/* Every entry point asks this first, and does nothing if the answer is no. */
static inline bool tally_ready(void) {
  return __builtin_expect(TALLY_ACQUIRE(tally_started), 1) || tally_start();
}

#endif
