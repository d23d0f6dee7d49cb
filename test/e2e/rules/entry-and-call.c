// RUN: %counts %s --static | %rows %s --implicit-check-not=/ --implicit-check-not=:
// RUN: %counts %s --static -flto -fuse-ld=lld --levels=2 | %rows %s
// RUN: %counts %s --static -flto=thin -fuse-ld=lld --levels=3 | %rows %s
// RUN: %counts %s --static -D_FORTIFY_SOURCE=2 --levels=2 | %rows %s
// RULE: count parse_*,!parse_slow
// RULE: count parse_a # the same probe again counts once
// RULE: count call:malloc by site by fn; count call:memcpy,sqrt,snprintf
// RULE: count call:free in main
// RULE: work = count parse_a,parse_b
// RULE: count hidden,opted_out; exclude hidden
// RULE: count square
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

volatile int size = 8;

static void parse_a(void) { free(malloc(size)); }
static void parse_b(void) {
  free(malloc(1));
  parse_a();
  free(malloc(2));
}
void parse_never(void) {}
static void parse_slow(void) {}
static void hidden(void) { free(malloc(3)); }
__attribute__((no_profile_instrument_function)) static void opted_out(void) { free(malloc(4)); }
__attribute__((const, noinline)) static int square(int x) { return x * x; }

int main(void) {
  char from[16] = "", to[16];
  int sum = 0;
  for (int i = 0; i < 10; i++) {
    parse_a();
    sum += square(3) + square(3);
    square(i);
  }
  for (int i = 0; i < 3; i++) {
    parse_b();
    memcpy(to, from, size);
  }
  parse_slow();
  hidden();
  opted_out();
  snprintf(to, size, "%d", sum);
  free(NULL);
  return sum != 180;
}

// CHECK: call/free 1 static=1
// CHECK-NEXT: call/malloc 19 static=3
// CHECK-NEXT: call/malloc:by-fn/parse_a 13 static=1
// CHECK-NEXT: call/malloc:by-fn/parse_b 6 static=2
// CHECK-NEXT: call/malloc:by-site/parse_a/1 13 static=1
// CHECK-NEXT: call/malloc:by-site/parse_b/1 3 static=1
// CHECK-NEXT: call/malloc:by-site/parse_b/2 3 static=1
// CHECK-NEXT: call/memcpy 3 static=1
// CHECK-NEXT: call/snprintf 1 static=1
// CHECK-NEXT: entry/parse_a 13 static=1
// CHECK-NEXT: entry/parse_b 3 static=1
// CHECK-NEXT: entry/parse_never 0 static=1
// CHECK-NEXT: entry/square 30 static=1
// CHECK-NEXT: work 16 static=2
