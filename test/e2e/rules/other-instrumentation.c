// Clang's other instrumentation builds and runs beside Tally, and changes no count.
// REQUIRES: x86_64
// RUN: for flags in -fsanitize={dataflow,memory,safe-stack} -fsanitize-coverage=trace-pc-guard \
// RUN:     '-fsanitize=cfi -flto -fvisibility=hidden -fuse-ld=lld' -fxray-instrument -pg \
// RUN:     -finstrument-functions -fprofile-generate; do \
// RUN:   %counts %s $flags --levels=2 | %rows %s || exit 1; \
// RUN: done

// Probes change the control flow that a profile describes, which must not fail the build.
// RUN: %clang -O2 -DTALLY_DISABLE %cflags -fprofile-generate %s -o %t
// RUN: LLVM_PROFILE_FILE=%t.profraw %t && llvm-profdata merge %t.profraw -o %t.profdata
// RUN: %counts %s -Werror -fprofile-use=%t.profdata --levels=2 | %rows %s

// RULE: count branch:work; hist trips at loop:work; time work; count icall:main by target
#include <tally.h>

static int work(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    sum += i;
  tally_countf(sum, "sum/%d", n);
  return sum;
}

int main(int argc, char **argv) {
  (void)argv;
  int (*volatile call)(int) = work;
  return call(argc + 3) != 6;
}

// CHECK: branch/work/1/false 1
// CHECK-NEXT: branch/work/1/true 4
// CHECK: icall/main/1:by-target/work 1
// CHECK-NEXT: loop/work/1 4
// CHECK-NEXT: loop/work/1:trips count=1 sum=4 4..5:1
// CHECK-NEXT: sum/4 6
// CHECK-NEXT: time/work calls=1
