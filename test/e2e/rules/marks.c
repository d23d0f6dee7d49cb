// RUN: %counts %s --static | %rows %s --implicit-check-not=quiet --implicit-check-not=dear
// RULE: count mark:bytes by site; hist delta at mark:bytes; count mark:bytes if delta>10
// RULE: exclude mark:quiet
// RULE: set fidelity=0
// RULE: count main fidelity 10; dear/rule = count main fidelity -10
// RULE: static call:record
#include <tally.h>

static void record(int size) { tally_count("bytes", size); }

int main(void) {
  for (int size = 4; size <= 16; size *= 2)
    record(size);
  record(0);
  tally_count("bytes", -3);
  tally_count("big", INT64_C(1) << 60);
  tally_count("big", 1);
  tally_count("quiet/part", 1);
  tally_count_rated("cheap", 2, 20);
  tally_count_rated("dear", 2, -10);
  tally_hist("sizes", 5);
  const char *volatile name = "cheap";
  tally_count(name, 5);
  tally_count_rated(name, 100, -20);
  {
    TALLY_SCOPE("outer");
    TALLY_SCOPE("quiet");
    tally_begin("inner");
    tally_end("inner");
  }
  return 0;
}

// CHECK: big 1152921504606846977 static=2
// CHECK-NEXT: bytes 25 static=2
// CHECK-NEXT: bytes:by-site/main/1 -3 static=1
// CHECK-NEXT: bytes:by-site/record/1 28 static=1
// CHECK-NEXT: bytes:delta count=5 sum=25 -3..-3:1 0..0:1 4..5:1 8..11:1 16..23:1
// CHECK-NEXT: bytes:hits 5 static=2
// CHECK-NEXT: bytes:hits:(if delta>10) 1 static=2
// CHECK-NEXT: call/record 0 static=2
// CHECK-NEXT: cheap 7 static=1
// CHECK-NEXT: entry/main 1 static=1
// CHECK-DAG: sizes count=1 sum=5 4..5:1
// CHECK-DAG: outer calls=1
// CHECK-DAG: outer > inner calls=1
