// RUN: %counts %s -pthread | %rows %s
// RULE: count icall:apply by target
// RULE: count leaf by arg0&1 by thread; sum arg0 at leaf by context
// RULE: hist arg0 at call:leaf in outer by site
// RULE: context outer; depth = context arg0 at call:inner
#include <pthread.h>
#include <stdlib.h>

static void leaf(int n) {}
static int twice(int n) { return 2 * n; }
static int apply(int (*function)(int), int n) { return function(n); }

static void inner(int n) { leaf(n); }
static void outer(void) {
  leaf(1);
  inner(20);
  leaf(3);
}
static void *other(void *unused) {
  leaf(100);
  return unused;
}

int main(void) {
  outer();
  pthread_t thread;
  pthread_create(&thread, NULL, other, NULL);
  pthread_join(thread, NULL);
  return apply(twice, 1) + apply(twice, 2) + apply(abs, -3) != 9;
}

// CHECK: call/leaf:arg0:by-site/outer/1 count=1 sum=1 1..1:1
// CHECK-NEXT: call/leaf:arg0:by-site/outer/2 count=1 sum=3 3..3:1
// CHECK-NEXT: entry/leaf 4
// CHECK-NEXT: entry/leaf:#arg0 124
// CHECK-DAG: entry/leaf:#arg0:by-context/fn=outer 4
// CHECK-DAG: entry/leaf:#arg0:by-context/fn=outer/depth=20 20
// CHECK: entry/leaf:by-arg0&1/0 2
// CHECK-NEXT: entry/leaf:by-arg0&1/1 2
// CHECK-NEXT: entry/leaf:by-thread/1 3
// CHECK-NEXT: entry/leaf:by-thread/2 1
// CHECK-NEXT: icall/apply/1 3
// CHECK-NEXT: icall/apply/1:by-target/abs 1
// CHECK-NEXT: icall/apply/1:by-target/twice 2
