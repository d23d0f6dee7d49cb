// The side called true is the one on which the condition holds as written.
// RUN: %counts %s | sed /false/d | %rows %s
// RULE: count branch:plain,both,looping,hinted
volatile int sink;

static void plain(int n) {
  if (!(n == 3))
    sink++;
  if (!!(n == 3))
    sink++;
  sink += !(n < 2) ? sink : -sink;
}

static void both(int n) {
  if (!(n > 2 && n < 5))
    sink++;
}

static void looping(int n) {
  while (!(n > 2 && n < 5))
    n = 3;
}

static void hinted(int n) {
  if (!__builtin_expect(n > 2 && n < 5, 1))
    sink++;
}

int main(void) {
  for (int n = 0; n < 10; n++) {
    plain(n);
    both(n);
    looping(n);
    hinted(n);
  }
}

// CHECK: branch/both/1/true 3
// CHECK-NEXT: branch/both/2/true 5
// CHECK-NEXT: branch/hinted/1/true 3
// CHECK-NEXT: branch/hinted/2/true 8
// CHECK-NEXT: branch/looping/1/true 3
// CHECK-NEXT: branch/looping/2/true 8
// CHECK-NEXT: branch/plain/1/true 9
// CHECK-NEXT: branch/plain/2/true 1
// CHECK-NEXT: branch/plain/3/true 8
