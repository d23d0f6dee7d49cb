// With a clock that the program moves by hand, every time is known.
//
// RUN: run() { %tally cc --rules="set runtime=bare; $1" -O2 -I%S/Inputs %s -o %t "${@:2}"; \
// RUN:   %t > %t.log; %tally merge %t.log -o - | tr '\t' ' '; }
// RUN: run 'time main,outer,inner,jump; hist elapsed at outer' | FileCheck %s --implicit-check-not=note
// CHECK:      hist entry/outer:elapsed 2 sum=10000000060 min=5000000030 max=5000000030 buckets
// CHECK:      timer time/main 1 id=1 total_ns=10000000174 self_ns=7 at
// CHECK-NEXT: timer time/jump 1 id=2 parent=1 total_ns=107 self_ns=100 in
// CHECK-NEXT: timer time/inner 1 id=3 parent=2 total_ns=7 self_ns=7 in
// CHECK-NEXT: timer time/outer 2 id=4 parent=1 total_ns=10000000060 self_ns=60 in
// CHECK-NEXT: timer time/inner 2 id=5 parent=4 total_ns=10000000000 self_ns=10000000000 in
//
// Calls stay exact when the paths run out.
// RUN: run 'set timer-paths=2; time main,outer,inner' | FileCheck %s --check-prefix=FULL
// FULL: note no-timer-path 3
// FULL: timer time/inner 3
// FULL: timer time/outer 2 {{.*}} total_ns=10000000060 self_ns=10000000060
//
// A clock that calls a timed function does not recurse for ever.
// RUN: run 'time outer,read_counter' | grep 'note clock-busy'
//
// A reset starts another run, and what is open stays open.
// RUN: run 'time main; count outer' -DRESET | FileCheck %s --check-prefix=RESET
// RESET: runs 2
// RESET: count entry/outer 2 value.squares=4
// RESET: timer time/main 1 {{.*}} total_ns=10000000174 total_ns.squares=100000001200000016596
//
// RUN: not %tally cc --rules='set runtime=bare; time outer' -I%S/Inputs -DNO_CLOCK %s -o %t 2> %t.error
// RUN: grep 'undefined.*tally_clock_ns' %t.error

#include "print.h"

#include <setjmp.h>

static uint64_t now = UINT64_C(1) << 60;
static jmp_buf back;

#ifndef NO_CLOCK
static uint64_t read_counter(void) { return now; }
uint64_t tally_clock_ns(void) { return read_counter(); }
#endif

static void inner(uint64_t time) { now += time; }

static void outer(void) {
  now += 10;
  inner(5000000000);
  now += 20;
}

static void jump(void) {
  now += 100;
  inner(7);
  longjmp(back, 1);
}

int main(void) {
  outer();
  outer();
#ifdef RESET
  print_dump();
  tally_reset();
#endif
  if (!setjmp(back))
    jump();
  now += 7;
  print_dump();
}
