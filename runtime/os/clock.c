#include "common/atomics.h"
#include "os/loader.h"
#include "os/os.h"
#include "os/system_call.h"

typedef int clock_function(clockid_t clock, struct timespec *time);

static int ask_kernel(clockid_t clock, struct timespec *time) {
  return (int)CALL(clock_gettime, clock, time);
}

static uint64_t read_ns(clock_function *function, clockid_t clock) {
  struct timespec time = {0, 0};
  function(clock, &time);
  return (uint64_t)time.tv_sec * TALLY_NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

uint64_t tally_os_clock_ns(clockid_t clock) { return read_ns(ask_kernel, clock); }

uint64_t tally_os_steady_ns(void) {
  static clock_function *known;
  clock_function *function = TALLY_LOAD(known);
  if (!function) {
    tally_function *found = tally_loader_in_vdso("__vdso_clock_gettime");
    if (!found)
      found = tally_loader_in_vdso("__kernel_clock_gettime");
    TALLY_STORE(known, function = found ? (clock_function *)found : ask_kernel);
  }
  return read_ns(function, CLOCK_MONOTONIC);
}
