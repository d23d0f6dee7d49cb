// RUN: %counts %s -pthread | %rows %s
// RUN: %counts %s -pthread -fPIC -flto=thin -fuse-ld=lld --levels=3 | %rows %s
// RULE: bytes = sum arg0 at call:malloc by caller by stack
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>

static void *volatile kept;
static volatile int yes = 1, three = 3;

static void take(size_t size) { free(kept = malloc(size)); }

// The two arms would be merged once they are inlined.
static void left(void) { take(1); }
static void right(void) { take(1); }
static void choose(int way) { way ? left() : right(); }

static void pointed(void) { take(2); }
static void (*volatile pointer)(void) = pointed;

// This becomes a loop.
static void descend(int depth) { depth ? descend(depth - 1) : take(4); }

static jmp_buf back;
__attribute__((noinline)) static void jump(void) {
  take(8);
  longjmp(back, 1);
}
static void recover(void) {
  if (!setjmp(back))
    jump();
  take(16);
}

__attribute__((noinline)) int weigh(const int *a, const int *b) {
  take(32);
  return *a - *b;
}
static int compare(const void *a, const void *b) { return weigh(a, b); }
static void search(void) {
  // Whichever element the search starts with, it is not the key, so it takes two comparisons.
  int key = 0, sorted[] = {1, 2, 3};
  kept = bsearch(&key, sorted, 3, sizeof key, compare);
}

static void *worker(void *unused) {
  take(64);
  return unused;
}

static void handler(int number) { take(128); }
static void interrupted(void) {
  raise(SIGUSR1);
  take(256);
}

static ucontext_t home, away;
static void pause_fiber(void) {
  swapcontext(&away, &home);
  take(512);
}
static void fiber(void) { pause_fiber(); }
static void start_fiber(void) {
  static char stack[1 << 16];
  getcontext(&away);
  away.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  away.uc_link = &home;
  makecontext(&away, fiber, 0);
  swapcontext(&home, &away);
  take(1024);
}

int main(void) {
  for (int i = 0; i < three; i++)
    choose(i ? yes : !yes);
  pointer();
  descend(three);
  recover();
  search();
  pthread_t thread;
  pthread_create(&thread, NULL, worker, NULL);
  pthread_join(thread, NULL);
  signal(SIGUSR1, handler);
  interrupted();
  start_fiber();
  swapcontext(&home, &away);
  free(kept = malloc(2048));
}

// CHECK: bytes 4129
// CHECK-NEXT: bytes:by-caller/(unknown) 2048
// CHECK-NEXT: bytes:by-caller/descend 4
// CHECK-NEXT: bytes:by-caller/handler 128
// CHECK-NEXT: bytes:by-caller/interrupted 256
// CHECK-NEXT: bytes:by-caller/jump 8
// CHECK-NEXT: bytes:by-caller/left 2
// CHECK-NEXT: bytes:by-caller/pause_fiber 512
// CHECK-NEXT: bytes:by-caller/pointed 2
// CHECK-NEXT: bytes:by-caller/recover 16
// CHECK-NEXT: bytes:by-caller/right 1
// CHECK-NEXT: bytes:by-caller/start_fiber 1024
// CHECK-NEXT: bytes:by-caller/weigh 64
// CHECK-NEXT: bytes:by-caller/worker 64
// CHECK-NEXT: bytes:by-stack/main 2048
// CHECK-NEXT: bytes:by-stack/main/choose/left/take 2
// CHECK-NEXT: bytes:by-stack/main/choose/right/take 1
// CHECK-NEXT: bytes:by-stack/main/descend/descend/descend/descend/take 4
// CHECK-NEXT: bytes:by-stack/main/interrupted/(uninstrumented)/handler/take 128
// CHECK-NEXT: bytes:by-stack/main/interrupted/take 256
// CHECK-NEXT: bytes:by-stack/main/pointed/take 2
// CHECK-NEXT: bytes:by-stack/main/recover/jump/take 8
// CHECK-NEXT: bytes:by-stack/main/recover/take 16
// CHECK-NEXT: bytes:by-stack/main/search/compare/weigh/take 64
// CHECK-NEXT: bytes:by-stack/main/start_fiber/(uninstrumented)/fiber/pause_fiber/take 512
// CHECK-NEXT: bytes:by-stack/main/start_fiber/take 1024
// CHECK-NEXT: bytes:by-stack/worker/take 64
// CHECK-NEXT: call/malloc 15
