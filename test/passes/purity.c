// No attribute may let link-time optimisation drop a call that now counts.
// RUN: TALLY_RULES='count square' %optimized -emit-llvm -flto %s | FileCheck %s \
// RUN:   --implicit-check-not='memory(' --implicit-check-not=readnone \
// RUN:   --implicit-check-not=inaccessiblememonly

__attribute__((const)) int elsewhere(int x);
__attribute__((const, noinline)) int square(int x) { return x * x; }

// CHECK-LABEL: define {{.*}} @twice(
// CHECK-COUNT-2: call {{.*}} @square(
// CHECK-COUNT-2: call {{.*}} @elsewhere(
int twice(int x) { return square(x) + square(x) + elsewhere(x) + elsewhere(x); }
