// RUN: %counts %s --levels=0 | %rows %s --check-prefixes=CHECK,O0
// RUN: %counts %s --levels=2 | %rows %s --check-prefixes=CHECK,O2
// RULE: count small by body; count small,kept late
// RULE: count call:malloc; count call:malloc late
// RULE: count op:udiv,atomicrmw,call in kept; count block:kept
#include <stdlib.h>

volatile unsigned sink = 7;

static void small(void) { sink++; }
__attribute__((noinline)) void kept(unsigned divisor) {
  small();
  sink /= divisor;
}

int main(void) {
  for (int i = 0; i < 5; i++) {
    small();
    kept(sink + 1);
    free(malloc(1));
  }
  small();
  return 0;
}

// CHECK: block/kept/1 5
// CHECK-NEXT: call/malloc 5
// O0-NEXT: call/malloc:late 5
// CHECK-NEXT: entry/kept:late 5
// CHECK-NEXT: entry/small 11
// O0-NEXT: entry/small:by-body/small 11
// O0-NEXT: entry/small:late 11
// O2-NEXT: entry/small:by-body/kept 5
// O2-NEXT: entry/small:by-body/main 6
// Probes are neither calls nor atomic updates of the program's.
// O0-NEXT: op/call 5
// CHECK-NEXT: op/udiv 5
