// RUN: TALLY_RULES='count block:*' %optimized -emit-llvm %s > %t.ll
// RUN: FileCheck %s --implicit-check-not=atomicrmw < %t.ll
// RUN: TALLY_RULES='count block:fused,part; set optimize=off' %optimized -emit-llvm %s \
// RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not=atomicrmw

void unknown(void);

static void part(int *total) { ++*total; }

// CHECK-LABEL: define {{.*}} @fused(
// CHECK: atomicrmw add
// OFF-LABEL: define {{.*}} @fused(
// OFF-COUNT-3: atomicrmw add
// OFF-LABEL: define {{.*}} @apart(
// OFF-COUNT-2: atomicrmw add
// OFF-LABEL: define {{.*}} @visible(
// OFF: atomicrmw add
void fused(int *total) {
  part(total);
  part(total);
}

// The call may not return.
// CHECK-LABEL: define {{.*}} @apart(
// CHECK: atomicrmw add
// CHECK: call void @unknown()
// CHECK: atomicrmw add
void apart(int *total) {
  part(total);
  unknown();
  part(total);
}

// CHECK-LABEL: define {{.*}} @visible(
// CHECK: atomicrmw add
// CHECK: store volatile
// CHECK: atomicrmw add
void visible(int *total, volatile int *flag) {
  *flag = 1;
  part(total);
}

// Four blocks, two counters: one at the start and one on the unlikely side.
// CHECK-LABEL: define {{.*}} @diamond(
// CHECK: atomicrmw add
// CHECK: {{^}}if.then:
// CHECK: atomicrmw add
void diamond(int *yes, int *no, int n) {
  if (__builtin_expect(n, 0))
    *yes = 1;
  else
    no[1]++;
}
