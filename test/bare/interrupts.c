// Interrupts come between any two instructions of an update, and nothing is lost or torn. The
// program keeps its own count of them.
//
// REQUIRES: once
// RUN: export TALLY_RULES='set runtime=bare; count work; time work; exclude * file board.c'
// RUN: run() { %tally cc -O2 -I%S/Inputs "$@" %s %firmware -o %t && %board %t > %t.log; }
// RUN: get() { %tally get "$@" %t.log; }
// RUN: check() { \
// RUN:   ticks=$(get ticks); calls=$((20000 + ticks)); test $ticks -gt 1000; \
// RUN:   test $(get entry/work) = $calls; test $(get big) = $((calls * 0xfffffffd)); \
// RUN:   test $(get down) = -$calls; test $(get sizes --field count) = $calls; \
// RUN:   test $(get sizes --field sum) = $((calls << 31)); test $(get level --field level) = 0; \
// RUN:   test $(get level --field max) = $((2 << 32)); test $(get time/work --field calls) = $calls; \
// RUN: }
// RUN: for target in thumbv6m thumbv7m; do \
// RUN:   run --target=$target-none-eabi; check; not grep ^note %t.log; \
// RUN: done
//
// Without privilege, masking does nothing. Counts and sums need none, and a note doubts the rest.
// RUN: run --target=thumbv7m-none-eabi -DUNPRIVILEGED
// RUN: calls=$((20000 + $(get ticks)))
// RUN: test $(get entry/work) = $calls && test $(get big) = $((calls * 0xfffffffd))
// RUN: %tally show %t.log 2>&1 | grep 'while another held the lock'
//
// The test can fail: with a lock that does nothing, a Cortex-M0 loses updates. Which ones
// depends on the code's length.
// RUN: run --target=thumbv6m-none-eabi -DNO_LOCK
// RUN: test $(($(get entry/work) + $(get time/work) - $(get down))) -lt $((3 * (20000 + $(get ticks))))

#define HANDLES_TICKS
#include "print.h"

#define SYSTICK ((volatile uint32_t *)0xe000e010)

static volatile uint32_t ticks, now;
static volatile bool stopping;

uint64_t tally_clock_ns(void) { return now++; }

#ifdef NO_LOCK
uintptr_t tally_lock_updates(void) { return 0; }
void tally_unlock_updates(uintptr_t saved) { (void)saved; }
#endif

static void work(void) {
  tally_gauge("level", INT64_C(1) << 32);
  tally_count("big", 0xfffffffd);
  tally_count("down", -1);
  tally_hist("sizes", INT64_C(1) << 31);
  tally_gauge("level", -(INT64_C(1) << 32));
}

void SysTick_Handler(void) {
  if (stopping) {
#ifdef UNPRIVILEGED
    __asm__ volatile("msr control, %0" : : "r"(0));
#endif
    SYSTICK[0] = 0;
    stopping = false;
    return;
  }
  work();
  ticks++;
  SYSTICK[1] = 100 + (ticks & 63);
  SYSTICK[2] = 0;
}

int main(void) {
  SYSTICK[1] = 100;
  SYSTICK[2] = 0;
#ifdef UNPRIVILEGED
  __asm__ volatile("msr control, %0" : : "r"(1));
#endif
  for (int i = 0; i < 20000; i++)
    work();
  for (stopping = true; stopping;)
    continue;
  tally_count("ticks", ticks);
  print_dump();
  return 0;
}
