// While all is off, a function asks once, and then runs as if it had no probes.
//
// RUN: tally cc --rules='time * standby; count loop:* standby' -O2 -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s < %t.ll
//
// So a chain of tail calls takes no stack.
// RUN: tally cc --rules='time * standby; count exit:* standby' -O2 %s -o %t && env TALLY_FILE= %t
// RUN: tally cc --rules='time * standby' -O2 %s -o %t && env TALLY_FILE= %t

static int square(int n) { return n * n; }

// CHECK-LABEL: define {{.*}} @sum_of_squares(
// CHECK: load volatile i32
// CHECK-NOT: {{volatile|@__tally_}}
// CHECK: mul nsw <4 x i32>
// CHECK-NOT: {{volatile|@__tally_}}
// CHECK: define {{.*}} @is_even(
// CHECK: define internal {{.*}} @sum_of_squares.probed(
// CHECK: call i64 @__tally_scope_begin
int sum_of_squares(const int *numbers, int count) {
  int total = 0;
  for (int i = 0; i < count; i++)
    total += square(numbers[i]);
  return total;
}

int is_odd(unsigned n);
__attribute__((noinline)) int is_even(unsigned n) { return n == 0 ? 1 : is_odd(n - 1); }
__attribute__((noinline)) int is_odd(unsigned n) { return n == 0 ? 0 : is_even(n - 1); }

int main(void) { return is_odd(20 * 1000 * 1000); }
