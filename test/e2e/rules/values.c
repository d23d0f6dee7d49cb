// RUN: %counts %s | %rows %s
// RULE: bytes = sum arg0*arg1 at call:calloc
// RULE: sum min(max(arg0,0),5)-(arg0&1) at step; sum -arg0 at step
// RULE: count step if arg0>=2&&!(arg0==4)||arg0<-1
// RULE: sum ret at step; sum ret-arg0 at exit:step; hist ret at call:step if ret!=0
// RULE: sum byte at widths; sum whole at widths; sum unsigned(arg2) at widths; sum arg2 at widths
// RULE: sum flag at call:widths
// RULE: sum arg0 at make_big; sum arg0 at takes_real
// RULE: hist arg0 at extreme
#include <stdint.h>
#include <stdlib.h>

struct big {
  long words[8];
};

static int step(int n) {
  n += 2;
  return n;
}
static void widths(unsigned char byte, unsigned whole, int negative, _Bool flag) {}
static struct big make_big(long seed) { return (struct big){{seed}}; }
static void takes_real(double real) {}
static void extreme(int64_t value) {}

int main(void) {
  for (int n = -2; n <= 7; n++)
    step(n);
  free(calloc(3, 5));
  free(calloc(2, 50));
  widths(200, 4000000000U, -1, 1);
  make_big(9);
  takes_real(1);
  extreme(INT64_MIN);
  extreme(INT64_MAX);
  extreme(INT64_MAX);
  extreme(-5);
  return 0;
}

// CHECK: bytes 115
// CHECK-NEXT: call/calloc 2
// CHECK-NEXT: call/step 10
// CHECK-NEXT: call/step:ret:(if ret!=0) count=9 sum=45 1..1:1 2..2:1 3..3:1 4..5:2 6..7:2 8..11:2
// CHECK-NEXT: call/widths 1
// CHECK-NEXT: call/widths:#flag 1
// CHECK-NEXT: entry/extreme 4
// The sum passes 2^63 on the way, and comes back.
// CHECK-NEXT: entry/extreme:arg0 count=4 sum=9223372036854775801 -9223372036854775808..-9223372036854775808:1 -5..-4:1 6917529027641081856..9223372036854775807:2
// CHECK-NEXT: entry/make_big 1
// CHECK-NEXT: entry/make_big:#arg0 9
// CHECK-NEXT: entry/step 10
// CHECK-DAG: entry/step:#-arg0 -25
// CHECK-DAG: entry/step:#min(max(arg0,0),5)-(arg0&1) 20
// CHECK-DAG: entry/step:#ret 45
// CHECK-DAG: entry/step:(if arg0>=2&&!(arg0==4)||arg0<-1) 6
// CHECK-NOT: entry/takes_real{{.*}}
// CHECK: entry/widths 1
// CHECK-NEXT: entry/widths:#arg2 -1
// CHECK-NEXT: entry/widths:#byte 200
// CHECK-NEXT: entry/widths:#unsigned(arg2) 4294967295
// CHECK-NEXT: entry/widths:#whole 4000000000
// CHECK-NEXT: exit/step 10
// CHECK-NEXT: exit/step:#ret-arg0 20
