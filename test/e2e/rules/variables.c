// Locals, globals, enums, operators and floating point.
// RUN: %counts %s | %rows %s
// RUN: tally show --all %t.work | FileCheck %s --check-prefix=REPORT
// RULE: a/local = sum depth at line:variables.c:39; a/entry = sum n at line:variables.c:39
// RULE: a/now = sum now(n) at line:variables.c:39; a/hidden = sum total at line:variables.c:42
// RULE: a/end = sum total at exit:walk; a/global = sum limit+calls+per_thread+WIDTH at exit:walk
// RULE: a/index = sum squares[n] at walk; a/visit = sum total-before(total) at loop:walk if trips
// RULE: a/extern = sum optind at main
// RULE: count step by state; count switch:step; hist 1 at step by m->mode if state!=DONE
// RULE: b/constant = count step if arg2==UNRELATED
// RULE: c/quotient = sum a/b at divide; c/remainder = sum a%b at divide
// RULE: c/bits = sum (~a&15|32)^1<<2 at divide if b==2; c/far = sum (1<<b*40)+(a>>64) at divide if b==2
// RULE: c/unsigned = sum hash>>60 at mix; c/modulo = sum hash%10 at mix; c/size = sum 2k+1M at mix
// RULE: d/percent = sum int(ratio*100) at resize if ratio<1e9; d/over = count resize if ratio>0.5
// RULE: d/float = sum int(share*100)+int(wide/0) at resize; d/result = sum int(ret*2) at resize
#include <stdint.h>
#include <unistd.h>

enum state { IDLE, BUSY = 5, DONE = -1 };
enum mode { FAST = 1, SAFE };
enum { UNRELATED = 7 };
struct machine {
  unsigned other : 3;
  enum mode mode : 4;
};

static const int WIDTH = 1000;
static _Thread_local int per_thread = 100;
long limit = 20;
int squares[4] = {0, 1, 4, 9};

static int walk(int n) {
  static int calls;
  if (++calls == 3)
    return 0;
  int total = 0;
  while (n > 0) {
    int depth = n-- * 10;
    total += depth;
    {
      int total = 1;
      per_thread += total * (WIDTH == 0);
    }
  }
  return total;
}

static int step(enum state state, struct machine *m, int code) {
  switch (state) {
  case IDLE:
  case DONE:
    return 0;
  default:
    break;
  }
  switch (m->mode) {
  case FAST:
    return 1;
  case SAFE:
    return 2;
  }
  return 3;
}

static void divide(int64_t a, int64_t b) {}
static void mix(uint64_t hash) {}
static double resize(double ratio, float share, long double wide) { return 1.5; }

int main(void) {
  walk(3);
  walk(0);
  walk(4);
  step(IDLE, &(struct machine){7, FAST}, 7);
  step(BUSY, &(struct machine){7, SAFE}, 0);
  step(DONE, 0, 0);
  step(9, &(struct machine){7, SAFE}, 0);
  divide(-7, 2);
  divide(5, 0);
  divide(INT64_MIN, -1);
  divide(INT64_MAX, 1);
  mix(UINT64_MAX);
  resize(0.25, 0.29F, 1);
  resize(0.755, 0, 1);
  resize(__builtin_nan(""), 0, 1);
  return optind != 1;
}

// CHECK: a/end 60
// CHECK-NEXT: a/end:left-out/variable-not-set 1
// CHECK-NEXT: a/entry 9
// CHECK-NEXT: a/extern 1
// CHECK-NEXT: a/global 3366
// CHECK-NEXT: a/hidden 3
// CHECK-NEXT: a/index 9
// CHECK-NEXT: a/index:left-out/index-out-of-range 1
// CHECK-NEXT: a/local 60
// CHECK-NEXT: a/now 3
// CHECK-NEXT: a/visit 60
// CHECK-NEXT: b/constant 1
// CHECK-NEXT: c/bits 34
// CHECK-NEXT: c/far -1
// CHECK-NEXT: c/modulo 5
// CHECK-NEXT: c/quotient -4
// CHECK-NEXT: c/remainder -1
// CHECK-NEXT: c/size 1050624
// CHECK-NEXT: c/unsigned 15
// CHECK-NEXT: d/float 29
// CHECK-NEXT: d/over 1
// CHECK-NEXT: d/percent 100
// CHECK-NEXT: d/result 9
// CHECK-DAG: entry/step:1:(if state!=DONE):by-m->mode/1 count=1 sum=1 1..1:1 FAST
// CHECK-DAG: entry/step:1:(if state!=DONE):by-m->mode/2 count=2 sum=2 1..1:2 SAFE
// CHECK-DAG: entry/step:by-state/-1 1 DONE
// CHECK-DAG: entry/step:by-state/0 1 IDLE
// CHECK-DAG: entry/step:by-state/5 1 BUSY
// CHECK-DAG: entry/step:by-state/9 1
// CHECK-DAG: switch/step/1/case=-1 1 DONE
// CHECK-DAG: switch/step/1/case=0 1 IDLE
// CHECK-DAG: switch/step/1/default 2
// CHECK-DAG: switch/step/2/case=1 0 FAST
// CHECK-DAG: switch/step/2/case=2 2 SAFE

// REPORT-DAG: entry/step:by-state/5 (BUSY)
// REPORT-DAG: switch/step/2/case=2 (SAFE)
// REPORT-DAG: by-m->mode/1 (FAST)
