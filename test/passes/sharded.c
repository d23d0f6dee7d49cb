// RUN: export TALLY_RULES='count *; set update=sharded'
// RUN: %optimized --target=x86_64-linux-gnu %s | FileCheck %s --implicit-check-not=lock
// RUN: %optimized --target=aarch64-linux-gnu -emit-llvm %s | FileCheck %s --check-prefix=WHOLE
// RUN: %optimized --target=x86_64-linux-gnu -O0 -emit-llvm %s | FileCheck %s --check-prefix=WHOLE

// Where an update is not one instruction, a signal handler could split it, so it stays atomic.
// WHOLE: load {{.*}} @__tally.shard
// WHOLE: atomicrmw add
// WHOLE-NOT: store atomic

__attribute__((noinline)) static int leaf(int x) { return x + 1; }

// CHECK-LABEL: outer:
// CHECK: movq %fs:
// CHECK-NEXT: testb $8,
// CHECK: {{incq|addq \$1,}}
// CHECK: callq __tally.attach
int outer(int x) { return leaf(x) * 2; }

// Its one caller has seen to the shard.
// CHECK-LABEL: leaf:
// CHECK-NOT: {{test|push}}
// CHECK: movq %fs:{{.*}}, [[CELLS:%r..]]
// CHECK-NEXT: {{incq|addq \$1,}} {{[0-9]*}}([[CELLS]])
// CHECK-NOT: call
// CHECK: retq
