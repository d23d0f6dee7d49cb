// A function polls a flag of its own, and only after calls that may switch or wait and then return.
//
// RUN: tally cc --rules='count step_* standby; set update=atomic' -O2 \
// RUN:   -S -emit-llvm %s -o - | FileCheck %s

#include <stdlib.h>

void unknown(void);
static int steps;
static void step_one(void) { steps++; }
static void step_two(void) { steps += 2; }

__attribute__((noinline)) static int length(const char *text) {
  if (!text)
    abort();
  int count = 0;
  while (text[count] > ' ')
    count++;
  return count;
}

// CHECK-LABEL: define {{.*}} @computes(
// CHECK: load volatile i32
// CHECK-NOT: volatile
// CHECK: call {{.*}} @length(
// CHECK-NOT: volatile
// CHECK: {{^}}}
int computes(const char *text) {
  step_one();
  step_one();
  steps += length(text);
  step_one();
  return steps;
}

// CHECK-LABEL: define {{.*}} @waits(
// CHECK: call void @unknown()
// CHECK: [[FLAG:%.*]] = getelementptr i32, {{.*}}, i64 {{[1-9][0-9]*}}
// CHECK-NEXT: load volatile i32, {{.*}}[[FLAG]]
void waits(void) {
  unknown();
  step_two();
  step_two();
}

struct pair {
  int first, second;
};

// The probed version does not make the plain one keep an address.
// CHECK-LABEL: define {{.*}} @uses_field(
// CHECK-NOT: phi {{ptr|i32\*}}
// CHECK: {{^}}}
void uses_field(struct pair *both) {
  step_two();
  both->second++;
  unknown();
  step_two();
  step_two();
  both->second++;
}
