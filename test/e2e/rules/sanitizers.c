// A sanitizer's checks are no sites, and it finds nothing wrong with the probes.
// RUN: %counts %s -pthread -fsanitize=address,undefined -fno-sanitize-recover=all | %rows %s
// RUN: %counts %s -pthread -fsanitize=undefined -fsanitize-trap=all --levels=1 | %rows %s
// RUN: TALLY_RUNTIME=%build/test/libtally_tsan.a %counts %s -pthread -fsanitize=thread --levels=1 | %rows %s
// RULE: count branch:work; count call:* in work; hist trips at loop:work; time work
#include <pthread.h>

static int table[8];

static void *work(void *result) {
  for (int i = 0; i < 8; i++)
    *(int *)result += table[i] * i;
  return result;
}

int main(void) {
  int results[2] = {0, 0};
  pthread_t thread;
  pthread_create(&thread, NULL, work, &results[0]);
  work(&results[1]);
  return pthread_join(thread, NULL);
}

// CHECK-NOT: {{.+}}
// CHECK: branch/work/1/false 2
// CHECK-NEXT: branch/work/1/true 16
// CHECK-NEXT: loop/work/1 16
// CHECK-NEXT: loop/work/1:trips count=2 sum=16 8..11:2
// CHECK-NEXT: time/work calls=2
