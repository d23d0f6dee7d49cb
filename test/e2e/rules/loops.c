// RUN: %counts %s | %rows %s --implicit-check-not=loop/
// RULE: hist trips at loop:*; exclude main
// RULE: count loop:counted if trips>2
volatile int sink;

static void counted(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      sink = j;
}

static void kinds(int n) {
  int i = 0;
  while (i < n && sink >= 0)
    i++;
  do
    i--;
  while (i > 1);
  for (;;) {
    int next = i + 1;
    if (next > n)
      break;
    i = next;
  }
  do {
    sink = 1;
  } while (0);
  while (1) {
    if (--i == 0)
      break;
  }
}

static int always_leaves(int n) {
  for (int i = 0; i < n; i++)
    return 1;
  return 0;
}

static void jumps(int n) {
again:
  if (--n > 0)
    goto again;
}

static int searches(int n) {
  for (int i = 0; i < 10; i++)
    for (int j = 0; j < 10; j++) {
      if (j & 1)
        continue;
      if (i * 10 + j == n)
        goto found;
    }
  return 0;
found:
  return 1;
}

static void duff(int n) {
  int rounds = (n + 1) / 2;
  switch (n % 2) {
  case 0:
    do {
      sink = 0;
    case 1:
      sink = 1;
    } while (--rounds > 0);
  }
}

int main(void) {
  counted(0);
  counted(4);
  kinds(5);
  jumps(7);
  duff(6);
  duff(5);
  return always_leaves(0) + always_leaves(3) + searches(24) != 2;
}

// CHECK: loop/always_leaves/1 1
// CHECK-NEXT: loop/always_leaves/1:trips count=2 sum=1 0..0:1 1..1:1
// CHECK-NEXT: loop/counted/1 4
// CHECK-NEXT: loop/counted/1:(if trips>2) 1
// CHECK-NEXT: loop/counted/1:trips count=2 sum=4 0..0:1 4..5:1
// CHECK-NEXT: loop/counted/2 6
// CHECK-NEXT: loop/counted/2:(if trips>2) 1
// CHECK-NEXT: loop/counted/2:trips count=4 sum=6 0..0:1 1..1:1 2..2:1 3..3:1
// A jump into the middle of the body is no trip.
// CHECK-NEXT: loop/duff/1 5
// CHECK-NEXT: loop/duff/1:trips count=2 sum=5 2..2:1 3..3:1
// CHECK-NEXT: loop/jumps/1 7
// CHECK-NEXT: loop/jumps/1:trips count=1 sum=7 6..7:1
// CHECK-NEXT: loop/kinds/1 5
// CHECK-NEXT: loop/kinds/1:trips count=1 sum=5 4..5:1
// CHECK-NEXT: loop/kinds/2 4
// CHECK-NEXT: loop/kinds/2:trips count=1 sum=4 4..5:1
// CHECK-NEXT: loop/kinds/3 5
// CHECK-NEXT: loop/kinds/3:trips count=1 sum=5 4..5:1
// CHECK-NEXT: loop/kinds/4 5
// CHECK-NEXT: loop/kinds/4:trips count=1 sum=5 4..5:1
// CHECK-NEXT: loop/searches/1 3
// CHECK-NEXT: loop/searches/1:trips count=1 sum=3 3..3:1
// CHECK-NEXT: loop/searches/2 25
// CHECK-NEXT: loop/searches/2:trips count=3 sum=25 4..5:1 8..11:2
