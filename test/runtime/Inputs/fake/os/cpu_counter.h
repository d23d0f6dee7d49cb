/* Takes the place of the runtime's own, in the build of it that timers are tested with. The test
 * defines the clock; see fake_clock.h. */
#ifndef TALLY_OS_CPU_COUNTER_H
#define TALLY_OS_CPU_COUNTER_H

#include "os/os.h"

static inline bool tally_cpu_counter_is_rejected(void) { return false; }

static inline uint64_t tally_cpu_counter(void) { return tally_os_steady_ns(); }

/* As on a processor without a steady counter, timers then never take the fast path. */
static inline bool tally_cpu_counter_is_invariant(void) { return !tally_os_variable("NO_COUNTER"); }

#endif
