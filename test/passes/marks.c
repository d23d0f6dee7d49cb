// With no rules, only the calls of <tally.h> change.
// RUN: %front_end %s | %instrument | FileCheck %s
#include <tally.h>

// CHECK-LABEL: define {{.*}} @constant(
// CHECK-NOT: @tally_count
// CHECK: atomicrmw add {{.*}}, i64 3 monotonic
// CHECK-NOT: @tally_count
// CHECK: ret void
void constant(void) { tally_count("three", 3); }

// CHECK-LABEL: define {{.*}} @variable(
// CHECK-NOT: atomicrmw
// CHECK: call void @tally_count(
void variable(const char *name) { tally_count(name, 1); }

// CHECK-LABEL: define {{.*}} @others(
// CHECK-COUNT-5: call void @__tally_apply(
// CHECK-NEXT: ret void
void others(void) {
  tally_gauge("level", 1);
  tally_pulse("cycle/issued", 1);
  tally_tick("cycle");
  tally_begin("phase");
  tally_end("phase");
}
