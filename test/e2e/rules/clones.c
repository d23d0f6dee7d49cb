// REQUIRES: x86_64
// RUN: %counts %s --static -funique-internal-linkage-names | %rows %s --implicit-check-not=entry/
// RULE: count *; count call:hidden in cloned by fn
//
// A function without debug information does not bring the build's folder into the object.
// RUN: tally cc --rules='count *' -ffile-prefix-map=%S=. -c %s -o %t.o
// RUN: not grep -F %S %t.o
__attribute__((nodebug)) static int hidden(int n) { return n; }

__attribute__((target_clones("avx2", "default"))) int cloned(int n) { return hidden(n); }

int main(void) { return cloned(0); }

// CHECK: call/hidden:by-fn/cloned 1 static=1
// CHECK-NEXT: entry/cloned 1 static=1
// CHECK-NEXT: entry/hidden 1 static=1
// CHECK-NEXT: entry/main 1 static=1
