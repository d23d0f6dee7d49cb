// Ten runs of a program whose counts vary by 20% pass the gate against ten others, and a doubled
// loop fails it. test/unit/gate_test.c repeats such trials with many more rows.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: tally cc --rules='count *; count loop:*' -O2 %s -o once
// RUN: tally cc --rules='count *; count loop:*' -O2 -DPASSES=2 %s -o twice
// RUN: runs() { for s in $(seq $3 $(($3 + 9))); do TALLY_FILE=$2/$s.tally ./$1 $s; done; }
// RUN: runs once old 10 && runs once same 20 && runs twice new 30
// RUN: tally diff old same --fail-above 0%
// RUN: %exits 1 tally diff old new --fail-above 5% | FileCheck %s
//
// CHECK: Counts per run
// CHECK-NEXT: loop/search/1 {{.*}} FAIL
// CHECK-NEXT: noisy
// CHECK: Gate failed: 1 row

#include <stdlib.h>

#ifndef PASSES
#define PASSES 1
#endif

static volatile int sink;

static int about(int count) { return count * 4 / 5 + rand() % (count * 2 / 5); }

static void step(void) { sink++; }

static void search(void) {
  for (int left = PASSES * about(1000); left > 0; left--)
    sink++;
}

int main(int argc, char **argv) {
  srand((unsigned)atoi(argv[argc - 1]));
  for (int left = about(100000); left > 0; left--)
    step();
  search();
  return 0;
}
