// What a port is most likely to get wrong, in one program: numbers and keys beyond 32 bits, and all
// that the runtime asks of the C library. The live file of a killed run must read the same.
// Every machine can run this under every port; see lit_ports.py for $EMULATOR.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: rules='count take by arg0; sum arg0 at take; hist arg0 at take; time take,in_thread'
// RUN: rules+='; count take by stack; count icall:main by target; long = count nap if elapsed>1ms'
// RUN: build() { tally cc -O2 -Wall -Werror -D_GNU_SOURCE -I%S/Inputs %s -pthread --rules="$rules" "$@"; }
// RUN: check() { tally merge $1 -o - | LC_ALL=C sort | FileCheck %s ${2:-}; }
// RUN: build -o p && build -static -DSTATIC -o static
// RUN: TALLY_FILE=ended.tally $EMULATOR ./p end && check ended.tally --check-prefixes=CHECK,DYNAMIC
// RUN: TALLY_FILE=static.tally $EMULATOR ./static end && check static.tally
// RUN: TALLY_FILE=killed.tally TALLY_LIVE=1 exits 137 $EMULATOR ./p kill && check killed.tally
//
// Four threads each take 1, 1 + 2^32 and -2^40, a thousand times.
// CHECK:      count entry/take:#arg0 -4380866641912000
// CHECK-NEXT: count entry/take:by-arg0/-1099511627776 4000
// CHECK-NEXT: count entry/take:by-arg0/1 4000
// CHECK-NEXT: count entry/take:by-arg0/4294967297 4000
// CHECK-NEXT: count entry/take:by-stack/in_thread/take 12000
// DYNAMIC:    count icall/main{{.*}}:by-target/rand 1
// CHECK:      count long 1
// CHECK:      count name/5000000000/0.25 9223372036854775807 {{.*}}overflow=1
// CHECK:      event big/one 1 sum=18446744073709551615
// CHECK:      hist entry/take:arg0 12000 {{.*}}sum=-4380866641912000
// CHECK:      timer time/in_thread 4
// CHECK:      timer time/take 12000
//
// The time of day has not wrapped, and a regex that is anchored at its end can match an ancestor.
// RUN: test $(($(date +%%s) - $(grep -oP '^meta\tstart_ns\t\K\d+(?=\d{9})' ended.tally))) -lt 600
// RUN: TALLY_FILE= TALLY_EVENTS_ECHO='re:^b.g$' $EMULATOR ./p end 2>&1 | \
// RUN:   FileCheck %s --check-prefix=ECHO
// ECHO-NOT: bigger
// ECHO:     big/one

#include "work.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>

static volatile int64_t sink;

static void take(int64_t number) { sink = number; }

static void nap(void) { usleep(2000); }

static void *in_thread(void *unused) {
  for (int i = 0; i < 1000; i++) {
    take(1);
    take(1 + (INT64_C(1) << 32));
    take(-(INT64_C(1) << 40));
  }
  return unused;
}

int main(int argc, char **argv) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++)
    REQUIRE(pthread_create(&threads[i], NULL, in_thread, NULL) == 0);
  for (int i = 0; i < 4; i++)
    REQUIRE(pthread_join(threads[i], NULL) == 0);
  nap();
  for (int i = 0; i < 2; i++)
    tally_countf(INT64_MAX, "name/%lld/%g", 5000000000LL, 0.25);
  tally_event_int("bigger", 1);
  tally_event_uint("big/one", UINT64_MAX);
#ifndef STATIC
  /* No instrumented file mentions this function, so only the dynamic linker knows its name. */
  ((int (*)(void))dlsym(dlopen(NULL, RTLD_NOW), "rand"))();
#endif
  CASE("kill") raise(SIGKILL);
}
