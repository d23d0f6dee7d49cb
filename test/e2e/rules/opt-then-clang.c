// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang -O2 -Xclang -disable-llvm-passes -S -emit-llvm %s -o plain.ll
// RUN: TALLY_RULES='count step' %opt -passes=tally plain.ll -o once.bc
// RUN: TALLY_RULES='count step' %opt -passes=tally once.bc -o twice.bc
// RUN: TALLY_RULES='count step' %clang -O2 -fpass-plugin=%plugin twice.bc %libs -o program
// RUN: TALLY_FILE=a.tally ./program && tally get entry/step a.tally | %rows %s
//
// RUN: %opt -tally-rules='count step' -passes='default<O3>' plain.ll -o pipeline.bc
// RUN: %clang pipeline.bc %libs -o program
// RUN: TALLY_FILE=b.tally ./program && tally get entry/step b.tally | %rows %s
// CHECK: 1000

static int step(int n) { return n + 1; }

int main(void) {
  int n = 0;
  while (n < 1000)
    n = step(n);
  return 0;
}
