// Threads stand in for a kernel's cores. Each has its own timers, and dumps that are taken
// meanwhile are sound.
//
// REQUIRES: once
// RUN: %tally cc --rules='set runtime=bare; count work; hist n at work; time work,run' -O2 \
// RUN:   -I%S/Inputs -pthread %s -o %t
// RUN: %t > %t.log && test $(grep -c ^tally-dump %t.log) = 21
// RUN: %tally merge %t.log -o - | FileCheck %s --implicit-check-not=note
// CHECK: runs{{.}}1
// CHECK: gauge{{.}}busy{{.}}0{{.}}max={{[1-4]}}
// CHECK: count{{.}}entry/work{{.}}200000
// CHECK: hist{{.}}entry/work:n{{.}}200000{{.}}sum=4999900000{{.}}min=0{{.}}max=49999
// CHECK: timer{{.}}time/run{{.}}4{{.}}id=1
// CHECK-NEXT: timer{{.}}time/work{{.}}200000{{.}}id=2{{.}}parent=1
// CHECK-NEXT: end

#include "print.h"

#include <pthread.h>

uint64_t tally_clock_ns(void) { return 0; }

struct tally_task *tally_current_task(void) {
  static _Thread_local struct tally_task task;
  return &task;
}

static void work(int n) {
  (void)n;
  tally_gauge("busy", 1);
  tally_gauge("busy", -1);
}

static void *run(void *unused) {
  for (int i = 0; i < 50000; i++)
    work(i);
  return unused;
}

int main(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++)
    pthread_create(&threads[i], NULL, run, NULL);
  for (int i = 0; i < 20; i++)
    print_dump();
  for (int i = 0; i < 4; i++)
    pthread_join(threads[i], NULL);
  print_dump();
}
