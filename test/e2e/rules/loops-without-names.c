// Without --cflags clang gives its blocks no names, and loops are told apart by their shape.
// RUN: %counts %s -fdiscard-value-names | %rows %s --implicit-check-not=loop/
// RUN: %counts %s -fdiscard-value-names -g | %rows %s --implicit-check-not=loop/
// RULE: count loop:*; count switch:*
volatile int five = 5;

int main(void) {
  int sum = 0, n = five;
  for (int i = 0; i < n; i++) {
    int square = i * i;
    if (square > 8)
      continue;
    sum += square;
  }
  while (n > 0 && sum > 0)
    n--;
  do
    n++;
  while (n < 3);
  for (;;) {
    if (n == 6)
      break;
    n++;
  }
  switch (n) {
  case 6:
    return 0;
  }
  return 1;
}

// CHECK: loop/main/1 5
// CHECK-NEXT: loop/main/2 5
// CHECK-NEXT: loop/main/3 3
// CHECK-NEXT: loop/main/4 4
// CHECK-NEXT: switch/main/1/case=6 1
// CHECK-NEXT: switch/main/1/default 0
// CHECK-NOT: switch{{.*}}
