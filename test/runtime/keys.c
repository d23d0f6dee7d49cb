// Breakdowns whose keys come at run time.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: tally cc -O2 -Wall -Werror -D_GNU_SOURCE -I%S/Inputs %s -o p --rules='count value by arg0; \
// RUN:   count threaded by thread; count icall:main by target; context outer; \
// RUN:   sum arg0 at inner by context; time inner by context; hist arg0 at inner by context'
// RUN: env TALLY_FILE=out.tally ./p && get() { tally get "$@" out.tally; }
//
// RUN: test "$(get entry/value:by-arg0/-100) $(get entry/value:by-arg0/other)" = "2 $((2 * (5000 - 4096)))"
// RUN: test $(get entry/value:by-arg0) = 10000
// RUN: %records count out.tally | grep -v ^entry/value | %exactly CHECK %s
// CHECK: entry/inner value:3
// CHECK: entry/inner:#arg0 value:111
// CHECK: entry/inner:#arg0:by-context/fn=outer value:10
// CHECK: entry/inner:#arg0:by-context/fn=outer/(file=a/b) value:100
// CHECK: entry/inner:#arg0:by-context/none value:1
// CHECK: entry/threaded value:6
// CHECK: entry/threaded:by-thread/1 value:1
// CHECK: entry/threaded:by-thread/2 value:2
// CHECK: entry/threaded:by-thread/3 value:3
// CHECK: icall/main/1 value:3
// CHECK: icall/main/1:by-target/{{(__)?}}getpid value:1
// CHECK: icall/main/1:by-target/own value:2
// RUN: test $(get time/inner:by-context/none) = 1
// RUN: test $(get entry/inner:arg0:by-context/fn=outer --field max) = 10

#include "work.h"

#include <pthread.h>

void value(int number) {}
void threaded(void) {}
void inner(int amount) {}
static int own(void) { return 0; }

void outer(void) {
  inner(10);
  tally_push("file", "a/b");
  inner(100);
  tally_pop("file");
}

static void *repeat(void *times) {
  for (long i = 0; i < (long)times; i++)
    threaded();
  return NULL;
}

int main(void) {
  for (int i = 0; i < 10000; i++)
    value(i % 5000 - 100);
  for (long times = 1; times <= 3; times++) {
    pthread_t thread;
    REQUIRE(!pthread_create(&thread, NULL, repeat, (void *)times) && !pthread_join(thread, NULL));
  }
  int (*volatile targets[])(void) = {own, getpid, own};
  for (int i = 0; i < 3; i++)
    targets[i]();
  inner(1);
  outer();
}
