// With 32-bit pointers, cells are still 64 bits, and what the runtime reads has C's layout.
// RUN: export TALLY_RULES='count leaf; count leaf by stack; count leaf by caller'
// RUN: %clang %cflags --target=armv7-linux-gnueabihf -fpass-plugin=%plugin -O1 -S -emit-llvm %s \
// RUN:   -o %t.ll && FileCheck %s < %t.ll
// RUN: %opt -passes=verify -disable-output %t.ll && llc %t.ll -o - | not grep __atomic

// CHECK: @__tally.module = {{.*}} null, i32 32, {{[^,]*}} null }
// CHECK-LABEL: define {{.*}} @leaf(
// CHECK-DAG: alloca { i64, i32, i32 }
// CHECK-DAG: atomicrmw add {{.*}}, i64 1
// CHECK-DAG: call i32 @__tally_stack_extend(i32 {{.*}}, i32
// CHECK-DAG: call i32 @__tally_stack_of_last(i32
__attribute__((noinline)) int leaf(int n) { return n + 1; }
int branch(int n) { return leaf(n) * 2; }

// The arguments leave one register for this tail call, which llc must still be able to use.
int forward(int (*to)(int, int, int, int), int a, int b, int c) { return to(a, b, c, 4); }
