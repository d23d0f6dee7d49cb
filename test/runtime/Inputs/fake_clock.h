/* Time passes only when a test says so. Link libtally_fake_clock.a, which reads this clock in place
 * of the processor's and is otherwise the runtime that users get. */
#ifndef TALLY_TEST_FAKE_CLOCK_H
#define TALLY_TEST_FAKE_CLOCK_H

#include <stdint.h>

static volatile uint64_t fake_now = 1000;
/* If set, this is called from inside the runtime whenever it reads the clock. */
static void (*volatile on_clock)(void);

#ifdef __cplusplus
extern "C"
#endif
    __attribute__((no_profile_instrument_function)) uint64_t tally_os_steady_ns(void) {
  if (on_clock)
    on_clock();
  return fake_now;
}

#define SPEND(ns) (fake_now = fake_now + (ns))

#endif
