// RUN: %counts %s | %rows %s --implicit-check-not=/
// RULE: count branch:classify; count switch:classify,interpret
// RULE: all = count branch:classify
volatile int sink;

static void classify(int n) {
  if (n > 1 && n < 6) {
    int twice = 2 * n;
    if (twice == 4)
      return;
  }
  sink = n & 1 ? 3 : 4;
  switch (n) {
  case -1:
  case 0:
    sink = 0;
  case 7:
    sink = 7;
    break;
  case 100:
    sink = 100;
  }
}

static int interpret(const char *code) {
  static void *const labels[] = {&&add, &&twice, &&stop};
  int value = 0;
add:
  value++;
  goto *labels[*code++ - '0'];
twice:
  value *= 2;
  goto *labels[*code++ - '0'];
stop:
  return value;
}

int main(void) {
  for (int n = -1; n < 9; n++)
    classify(n);
  return interpret("01102") != 9;
}

// CHECK: all 21
// CHECK-NEXT: branch/classify/1/false 3
// CHECK-NEXT: branch/classify/1/true 7
// CHECK-NEXT: branch/classify/2/false 3
// CHECK-NEXT: branch/classify/2/true 4
// CHECK-NEXT: branch/classify/3/false 3
// CHECK-NEXT: branch/classify/3/true 1
// CHECK-NEXT: switch/classify/1/case=-1 1
// CHECK-NEXT: switch/classify/1/case=0 1
// CHECK-NEXT: switch/classify/1/case=7 1
// CHECK-NEXT: switch/classify/1/case=100 0
// CHECK-NEXT: switch/classify/1/default 6
// Falling into a label is no jump to it.
// CHECK-NEXT: switch/interpret/1/add 2
// CHECK-NEXT: switch/interpret/1/stop 1
// CHECK-NEXT: switch/interpret/1/twice 2
