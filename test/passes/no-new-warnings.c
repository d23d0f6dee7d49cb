// What compiles with -Werror still does, when probes get in the way of a pragma.
// RUN: %clang -O2 -Werror -fopenmp-simd -Wframe-larger-than=8 -c %s -o %t.o
// RUN: for rules in 'time *' 'count block:*; hist arg0 at scale' 'count absent'; do \
// RUN:   TALLY_RULES=$rules %optimized -Werror -fopenmp-simd -Wframe-larger-than=8 %s >%t.s || exit 1; \
// RUN: done
// RUN: TALLY_RULES='time scale' %optimized -fopenmp-simd -Rpass-missed=tally %s 2>&1 | FileCheck %s

// A linker that optimises has no plugin, and must find nothing to warn of.
// RUN: TALLY_RULES='time scale' %clang -O2 -fopenmp-simd -fPIC -flto=thin -fpass-plugin=%plugin \
// RUN:   -c %s -o %t.o
// RUN: %clang -O2 -shared -flto=thin -fuse-ld=lld -Wl,--fatal-warnings %t.o -o %t.so

// A warning that is not Tally's doing stays.
// RUN: TALLY_RULES='time scale' not %optimized -Werror -DIMPOSSIBLE %s 2>&1 | \
// RUN:   FileCheck %s --check-prefix=OWN

static float scale(int n) { return 2.0F * (float)n; }

void simd(float *out, int n) {
  // CHECK: no-new-warnings.c:[[@LINE+1]]:{{.*}} this loop's pragma is not applied
#pragma omp simd
  for (int i = 0; i < n; i++)
    out[i] = scale(i);
}

void vectorize(float *out, int n) {
#pragma clang loop vectorize(enable) interleave(enable)
  for (int i = 0; i < n; i++)
    out[i] = scale(i);
}

#ifdef IMPOSSIBLE
void chase(volatile int *next) {
  // OWN: error: loop not vectorized
#pragma clang loop vectorize(enable)
  while (*next)
    next += *next;
}
#endif
