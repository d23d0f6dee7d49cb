#include "common/atomics.h"
#include "common/bytes.h"
#include "os/loader.h"
#include "os/os.h"
#include "os/system_call.h"

typedef int clock_function(clockid_t clock, struct tally_kernel_time *time);

static int ask_kernel(clockid_t clock, struct tally_kernel_time *time) {
  return (int)CALL(clock_gettime, clock, time);
}

static uint64_t read_ns(clock_function *function, clockid_t clock) {
  struct tally_kernel_time time = {0, 0};
  function(clock, &time);
  return (uint64_t)time.seconds * TALLY_NS_PER_SECOND + time.ns;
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

static bool is_word(const char *text, const char *word) {
  const char *rest = tally_bytes_after(text, word);
  return rest && *rest == ' ';
}

/* The kernel lists the clocks that it would keep time with, the best first. One that has failed its
 * checks is left out or, on a kernel that ticks at a fixed rate, comes even after the tick count.
 * The counter need not be the first: a virtual machine may prefer its host's clock. Without the
 * list, nothing speaks against the counter. */
bool tally_os_rejects_counter(const char *name) {
  char list[256];
  if (!tally_os_read_text("/sys/devices/system/clocksource/clocksource0/available_clocksource",
                          list, sizeof list))
    return false;
  for (const char *word = list; word && !is_word(word, "jiffies");
       word = tally_bytes_find(word, " "))
    if (is_word(word, name))
      return false;
  return true;
}
