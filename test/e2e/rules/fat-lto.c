// REQUIRES: llvm-ge-18
// RUN: %counts %s --levels=2 -flto -ffat-lto-objects -fuse-ld=lld | %rows %s
// RULE: count step
// CHECK: entry/step 1000

__attribute__((noinline)) static int step(int n) { return n + 1; }

int main(void) {
  for (int n = 0; n < 1000; n++)
    step(0);
  return 0;
}
