// RUN: %counts %s | %rows %s --implicit-check-not=calls=
// RULE: time main,first,second,third,after; time loop:main; time call:puts
// RULE: time after if arg0==2
#include <setjmp.h>
#include <stdio.h>

static jmp_buf escape;

static void third(void) { longjmp(escape, 1); }
static void second(void) { third(); }
static void first(void) { second(); }
static void after(int n) {}

int main(void) {
  for (volatile int i = 0; i < 3; i++) {
    if (!setjmp(escape))
      first();
    after(i);
  }
  puts("");
  return 0;
}

// CHECK: time/main calls=1
// CHECK-DAG: time/main > time/call/puts calls=1
// CHECK-DAG: time/main > time/loop/main/1 calls=1
// CHECK-DAG: time/main > time/loop/main/1 > time/after calls=3
// CHECK-DAG: time/main > time/loop/main/1 > time/after > time/after:(if arg0==2) calls=1
// CHECK-DAG: time/main > time/loop/main/1 > time/first calls=3
// CHECK-DAG: time/main > time/loop/main/1 > time/first > time/second calls=3
// CHECK-DAG: time/main > time/loop/main/1 > time/first > time/second > time/third calls=3
