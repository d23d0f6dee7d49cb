/* Time passes only when a test says so. */
#ifndef TALLY_TEST_FAKE_CLOCK_H
#define TALLY_TEST_FAKE_CLOCK_H

#include <stdint.h>

static volatile uint64_t fake_now = 1000;

#ifdef __cplusplus
extern "C"
#endif
    __attribute__((no_profile_instrument_function)) uint64_t __tally_test_clock(void) {
  return fake_now;
}

#define SPEND(ns) (fake_now = fake_now + (ns))

#endif
