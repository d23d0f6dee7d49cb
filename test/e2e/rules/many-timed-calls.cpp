// The timed calls of a function share their landing pads, however many they are. An exception still
// closes the timers of the call that threw it, and no others.
//
// RUN: for level in 0 2; do \
// RUN:   tally c++ --rules='time call:step by site; time after' -O$level %s -o %t && \
// RUN:   TALLY_FILE=%t.tally %t && \
// RUN:   test "$(tally get 'time/after()' %t.tally)" = 201 && \
// RUN:   test "$(grep -c '^timer.*by-site.*	1	id=' %t.tally)" = 200 && \
// RUN:   grep '^timer.time/after' %t.tally | not grep parent= || exit 1; \
// RUN: done
//
// RUN: tally c++ --rules='time call:step by site' -O0 -S -emit-llvm %s -o - | FileCheck %s
// CHECK-LABEL: define {{.*}}bare
// CHECK: landingpad
// CHECK-NOT: landingpad
// CHECK-LABEL: define {{.*}}guarded
// CHECK: landingpad
// CHECK-NOT: landingpad
// CHECK: {{^}}}

#define CASE(n)                                                                                    \
  case n:                                                                                          \
    step();                                                                                        \
    break;
#define FIVE(n) CASE(n) CASE((n) + 1) CASE((n) + 2) CASE((n) + 3) CASE((n) + 4)
#define TWENTY(n) FIVE(n) FIVE((n) + 5) FIVE((n) + 10) FIVE((n) + 15)
#define HUNDRED TWENTY(0) TWENTY(20) TWENTY(40) TWENTY(60) TWENTY(80)

void step() { throw 1; }
void untimed() { throw 2; }
void after() {}

void bare(int code) {
  switch (code) {
    HUNDRED
  default:
    untimed();
  }
}

struct Guard {
  ~Guard() { after(); }
};

void guarded(int code) {
  const Guard guard;
  switch (code) {
    HUNDRED
  default:
    untimed();
  }
}

int main() {
  int caught = 0;
  for (int code = 0; code <= 200; code++) {
    try {
      code < 100 ? bare(code) : guarded(code - 100);
    } catch (int) {
      caught++;
    }
    if (code < 100)
      after();
  }
  return caught != 201;
}
