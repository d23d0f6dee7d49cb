// No count is derived across a call that forks, exits or jumps.
// RUN: %counts %s | %rows %s
// RULE: count before,after,child_only,never; count loop:main
#include <setjmp.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static jmp_buf escape;
volatile int three = 3;

static void before(void) {}
static void after(void) {}
static void never(void) {}
static void maybe_jump(int n) {
  if (n == three)
    longjmp(escape, 1);
}
__attribute__((noinline)) static void maybe_exit(int n) {
  if (n == three)
    exit(0);
}

int main(void) {
  if (!setjmp(escape))
    for (int n = 0; n < 100; n++) {
      before();
      maybe_jump(n);
      after();
    }
  before();
  fork();
  after();
  wait(NULL);
  for (int n = 0; n < 100; n++) {
    before();
    maybe_exit(n);
    after();
  }
  never();
  return 1;
}

// CHECK: entry/after 11
// CHECK-NEXT: entry/before 13
// CHECK-NEXT: entry/never 0
// CHECK-NEXT: loop/main/1 4
// CHECK-NEXT: loop/main/2 8
