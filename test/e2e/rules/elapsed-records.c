// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: tally cc -O2 %s -o program -Rpass-missed=tally --rules='hist elapsed at nap by us; \
// RUN:   hist elapsed/1us at nap; hist elapsed at call:nap buckets 4; hist elapsed at report; \
// RUN:   sum elapsed at nap; event elapsed at nap; count nap by elapsed>=0; count nap; \
// RUN:   spare = sum ret at timed; spare = sum -elapsed*49/50 at nap; \
// RUN:   time nap if elapsed>1ms' 2>&1 | FileCheck %s --check-prefix=MISSED
// MISSED: 'time nap if elapsed>1ms' passes over {{.*}} it starts before 'elapsed' is known
//
// RUN: env TALLY_FILE=run.tally ./program && FileCheck %s < run.tally
// CHECK-DAG: hist entry/nap:elapsed 2 {{.*}}split=16 {{.*}}ns=1
// CHECK-DAG: hist entry/nap:elapsed:by-us/2000 1 {{.*}}split=16 {{.*}}ns=1
// CHECK-DAG: hist entry/nap:(elapsed/1us) 2 {{.*}}split=16 in={{[0-9:]+}} hash=
// CHECK-DAG: hist call/nap:elapsed 2 {{.*}}split=4 {{.*}}ns=1
// CHECK-DAG: hist entry/report:elapsed 1 sum=7 buckets=6:1 min=7 max=7 in={{[0-9:]+}} hash=
// CHECK-DAG: count entry/nap:#elapsed {{.*}}ns=1
// CHECK-DAG: event event/entry/nap 2 {{.*}}ns=1
// CHECK-DAG: count entry/nap 2 in={{[0-9:]+}} hash=
// CHECK-DAG: count entry/nap:by-elapsed>=0/1 2 in=
//
// The calls took no longer than the system's clock saw from outside them.
// RUN: test "$(tally get spare run.tally)" -ge 0
#include <time.h>
#include <unistd.h>

static void nap(int us) { usleep(us); }
static void report(int elapsed) {}

static long timed(int us) {
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  nap(us);
  clock_gettime(CLOCK_MONOTONIC, &end);
  return (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
}

int main(void) {
  timed(2000);
  timed(30000);
  report(7);
  return 0;
}
