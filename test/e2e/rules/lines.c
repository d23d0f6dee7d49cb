// RUN: cd %S && %counts lines.c --places | %rows %s --implicit-check-not=line/
// RULE: count line:lines.c:9-17
// RULE: count call:add line 13-14
// RULE: count call:add file other.c
// RULE: count add file rules/lines.c

static int add(int a, int b) { return a + b; }

int main(void) {
  int sum = 0;
  for (int i = 0; i < 4; i++) {
    if (i & 1)
      sum = add(sum, // One statement on two lines counts once on each.
                i);
    else
      continue;
    sum = add(sum, 1);
  }
  return sum != 6;
}

// CHECK: call/add 2 lines.c:0
// CHECK-NEXT: entry/add 4 lines.c:7
// CHECK-NEXT: line/(lines.c)/9 1 lines.c:9
// CHECK-NEXT: line/(lines.c)/10 1 lines.c:10
// CHECK-NEXT: line/(lines.c)/11 5 lines.c:11
// CHECK-NEXT: line/(lines.c)/12 4 lines.c:12
// CHECK-NEXT: line/(lines.c)/13 2 lines.c:13
// CHECK-NEXT: line/(lines.c)/14 2 lines.c:14
// CHECK-NEXT: line/(lines.c)/16 2 lines.c:16
// CHECK-NEXT: line/(lines.c)/17 2 lines.c:17
