// clang would work this call out while compiling. LLVM 14 cannot be kept from it.
// REQUIRES: llvm-ge-15
// RUN: %counts %s --levels=2 | %rows %s
// RULE: length = sum ret at call:strlen
#include <string.h>

int main(void) {
  size_t length = strlen("four");
  return length != 4;
}

// CHECK: call/strlen 1
// CHECK-NEXT: length 4
