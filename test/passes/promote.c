// REQUIRES: x86_64
// RUN: TALLY_RULES='count block:*' %optimized -emit-llvm %s | FileCheck %s
// RUN: TALLY_RULES='count block:*; set update=sharded' %optimized -emit-llvm %s | FileCheck %s

void unknown(void);

static int scale(int x) { return 3 * x; }

// CHECK-LABEL: define {{.*}} @nest(
// CHECK: {{^}}vector.body:
// CHECK-NOT: atomic
// CHECK: mul nsw <4 x i32>
// CHECK-NOT: atomic
// CHECK: br i1 %{{.*}}, label %middle.block, label %vector.body
void nest(int *restrict out, const int *restrict in, int rows, int columns) {
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column++)
      out[row * columns + column] = scale(in[column]);
}

// CHECK-LABEL: define {{.*}} @calls(
// CHECK: {{^}}for.body:
// CHECK-NOT: {{^[a-z]}}
// CHECK: {{atomicrmw|store atomic}}
// CHECK-NOT: {{^[a-z]}}
// CHECK: label %for.body
void calls(int n) {
  for (int i = 0; i < n; i++)
    unknown();
}
