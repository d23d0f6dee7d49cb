// A busy machine can make anything slow, so these counts rest on least times only.
// RUN: %counts %s -pthread | %rows %s
// RULE: a/calls = count nap if elapsed>=0
// RULE: a/early = count nap if elapsed<ret-ret/50
// RULE: a/slow = count nap if elapsed>1900us && ms>=2 by ms
// RULE: b/direct = count call:nap in main if elapsed>=arg0*980us
// RULE: b/exits = count exit:nap if elapsed>=ms*980us
// RULE: b/indirect = count icall:main if elapsed>2900us
// RULE: c/levels = count descend if elapsed>=depth*980us by depth
// RULE: d/trips = sum trips at loop:repeat if elapsed>=trips*980us
// RULE: d/visits = count loop:repeat if elapsed>=0
// RULE: e/jumped = count leap if elapsed>=0
// RULE: e/landed = count land if elapsed>980us
// RULE: f/parameter = sum elapsed at report
// RULE: f/passed = sum elapsed at call:report
#include <pthread.h>
#include <setjmp.h>
#include <time.h>

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

// Returns how long it took by the system's clock.
static long nap(long ms) {
  long start = now();
  nanosleep(&(struct timespec){.tv_nsec = ms * 1000000}, NULL);
  return now() - start;
}

// Each level sleeps before it descends, so a shared start time would lose that.
static void descend(int depth) {
  if (depth == 0)
    return;
  nap(1);
  descend(depth - 1);
}

static void *work(void *unused) {
  descend(2);
  return unused;
}

static void repeat(int times) {
  for (int i = 0; i < times; i++)
    nap(1);
}

static jmp_buf landing;
static void leap(void) {
  nap(1);
  longjmp(landing, 1);
}
static void land(void) {
  if (!setjmp(landing))
    leap();
}

static void report(int elapsed) {}

int main(void) {
  long (*volatile pointer)(long) = nap;
  nap(2);
  nap(2);
  pointer(3);
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  work(NULL);
  pthread_join(thread, NULL);
  repeat(3);
  repeat(0);
  land();
  report(7);
  return 0;
}

// CHECK: a/calls 11
// CHECK: a/early 0
// CHECK: a/slow 3
// CHECK: a/slow:by-ms/2 2
// CHECK: a/slow:by-ms/3 1
// CHECK: b/direct 2
// CHECK: b/exits 11
// CHECK: b/indirect 1
// CHECK: c/levels 6
// CHECK: c/levels:by-depth/0 2
// CHECK: c/levels:by-depth/1 2
// CHECK: c/levels:by-depth/2 2
// CHECK: call/nap 2
// CHECK: call/report 1
// CHECK: d/trips 3
// CHECK: d/visits 2
// CHECK: e/jumped 0
// CHECK: e/landed 1
// CHECK: entry/descend 6
// CHECK: entry/land 1
// CHECK: entry/leap 1
// CHECK: entry/nap 11
// CHECK: entry/report 1
// CHECK: exit/nap 11
// CHECK: f/parameter 7
// CHECK: f/passed 7
// CHECK: icall/main/1 1
// CHECK: loop/repeat/1 3
