// Regions and tasks belong to their function, and no count depends on the number of threads.
// REQUIRES: llvm-19
// RUN: OMP_NUM_THREADS=1 %counts %s -fopenmp --levels=0 > %t.one
// RUN: OMP_NUM_THREADS=3 %counts %s -fopenmp --levels=2 -g > %t.three
// RUN: %rows %s < %t.one
// RUN: %rows %s < %t.three
// RULE: count *; count call:work by site; count loop:total,split; count branch:total,split
// RULE: count line:openmp.c:13-15
static int work(int n) { return n; }

static double total(int n) {
  double sum = work(0);
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += work(i);
#pragma omp task
  work(0);
  for (int i = 0; i < 2; i++)
    work(0);
  return sum;
}

static void split(int n) {
#pragma omp parallel sections
  {
    work(0);
#pragma omp section
    if (!n)
      work(0);
  }
}

int main(void) {
  split(0);
  return total(10) != 45;
}

// CHECK: branch/split/1/false 0
// CHECK-NEXT: branch/split/1/true 1
// CHECK-NEXT: branch/total/1/false 1
// CHECK-NEXT: branch/total/1/true 2
// CHECK-NEXT: call/work 16
// CHECK-NEXT: call/work:by-site/split/1 1
// CHECK-NEXT: call/work:by-site/split/2 1
// CHECK-NEXT: call/work:by-site/total/1 1
// CHECK-NEXT: call/work:by-site/total/2 10
// CHECK-NEXT: call/work:by-site/total/3 1
// CHECK-NEXT: call/work:by-site/total/4 2
// CHECK-NEXT: entry/main 1
// CHECK-NEXT: entry/split 1
// CHECK-NEXT: entry/total 1
// CHECK-NEXT: entry/work 16
// CHECK-NEXT: line/({{.*}})/13 1
// CHECK-NEXT: line/({{.*}})/14 10
// CHECK-NEXT: line/({{.*}})/15 10
// CHECK-NEXT: loop/total/1 10
// CHECK-NEXT: loop/total/2 2
