// An executable checks for its thread's cells on entry, and after a call that may move a fiber to
// another thread. Allocating is no such call. A shared library checks after that too.
//
// RUN: tally c++ --rules='count tick' -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: tally c++ --rules='count tick' -O2 -fPIC -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=LIBRARY

void unknown();
static void tick() {}

// CHECK-LABEL: define {{.*}}allocates
// CHECK: call {{.*}} @_Znwm
// CHECK-NOT: @__tally.attach
// LIBRARY-LABEL: define {{.*}}allocates
// LIBRARY: call {{.*}} @_Znwm
// LIBRARY: call {{.*}} @__tally.look_up
// LIBRARY-LABEL: define {{.*}}calls
int *allocates() {
  tick();
  int *made = new int;
  tick();
  return made;
}

// CHECK-LABEL: define {{.*}}calls
// CHECK: call {{.*}} @_Z7unknownv
// CHECK: call {{.*}} @__tally.attach
void calls() {
  tick();
  unknown();
  tick();
}
