// A destructor's call that only probes and the rest of the unwinding follow is no tail call.
//
// RUN: tally c++ --rules='count block:*' -O2 -S -emit-llvm %s -o - | FileCheck %s
// CHECK-LABEL: define {{.*}}work
// CHECK: landingpad
// CHECK: call void @_Z7releasev()
// CHECK: resume

void release() noexcept;
void step();

struct Guard {
  bool armed;
  ~Guard() {
    if (armed)
      release();
  }
};

void work(bool armed) {
  const Guard guard{armed};
  step();
}
