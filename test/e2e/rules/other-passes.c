// The example of docs/pass-authors.md, with the plugins in either order.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: g++ -std=c++17 -fno-rtti -shared -fPIC -isystem $(llvm-config --includedir) \
// RUN:   -I%build/include %root/docs/examples/pass/StrengthReduce.cpp -o reduce.so
// RUN: fields() { \
// RUN:   TALLY_FILE=dump.tally ./program && for name in masked declined; do \
// RUN:     echo $name $(tally get reduce/$name dump.tally) \
// RUN:       $(tally get reduce/$name dump.tally --field static); \
// RUN:   done; echo divisors $(tally get reduce/divisors dump.tally --field sum); \
// RUN: }; \
// RUN: for level in 0 2; do for plugins in "%plugin ./reduce.so" "./reduce.so %plugin"; do \
// RUN:   %clang -O$level $(printf -- '-fpass-plugin=%%s ' $plugins) %s %libs -o program && \
// RUN:   fields | %rows %s || exit 1; \
// RUN: done; done; \
// RUN: %clang -S -emit-llvm %s -o plain.ll && \
// RUN: for passes in tally,strength-reduce strength-reduce,tally; do \
// RUN:   %opt -load-pass-plugin=./reduce.so -passes=$passes plain.ll -o program.bc && \
// RUN:   %clang program.bc %libs -o program && fields | %rows %s || exit 1; \
// RUN: done
// CHECK: masked 11 2
// CHECK-NEXT: declined 0 1
// CHECK-NEXT: divisors 55
//
// Tally makes the probes inline, and rules apply to them.
// RUN: TALLY_RULES='set fidelity=10; count mark:reduce/masked fidelity 10' %clang -O2 -S -emit-llvm %s -o - \
// RUN:   -fpass-plugin=%plugin -fpass-plugin=./reduce.so | FileCheck %s --check-prefix=IR \
// RUN:   --implicit-check-not='call void @__tally_foreign' --implicit-check-not=__tally_sample
// IR: reduce/masked:hits
// IR: atomicrmw add
//
// A probe is one site, and stays in its function, however often that is inlined and in however many
// files.
// RUN: export TALLY_RULES='count mark:reduce/masked by fn'
// RUN: %clang -O2 -fpass-plugin=./reduce.so -fpass-plugin=%plugin -std=c++17 \
// RUN:   %S/Inputs/inlined-probe.cpp -c -o other.o
// RUN: %clang -O2 -fpass-plugin=./reduce.so -fpass-plugin=%plugin -std=c++17 \
// RUN:   %S/Inputs/inlined-probe.cpp -DMAIN other.o %libs -o program
// RUN: TALLY_FILE=dump.tally ./program
// RUN: for name in reduce/masked reduce/masked:hits 'reduce/masked:by-fn/low()'; do \
// RUN:   test "$(tally get $name dump.tally) $(tally get $name dump.tally --field static)" = '3 1'; \
// RUN: done

volatile unsigned sink = 100;

int main(void) {
  for (unsigned i = 1; i <= 10; i++)
    sink = sink % 8 + sink % 7 + sink % i;
  sink %= 16;
  return 0;
}
