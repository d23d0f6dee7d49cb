// The side called true is the one on which the condition holds as written.
// RUN: %counts %s | sed /false/d | %rows %s
// RULE: count branch:plain,both,looping,hinted,repeated,wrapped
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

static void repeated(void) {
  int n = 0;
  do
    n++;
  while (!(n >= 4));
  for (n = 0; !(n >= 5); n++)
    sink++;
}

#define UNLESS(condition) if (!(condition))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

static void wrapped(int n) {
  UNLESS(n < 3) { sink++; }
  if (!UNLIKELY(n < 4))
    sink++;
}

int main(void) {
  repeated();
  for (int n = 0; n < 10; n++) {
    plain(n);
    both(n);
    looping(n);
    hinted(n);
    wrapped(n);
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
// CHECK-NEXT: branch/repeated/1/true 3
// CHECK-NEXT: branch/repeated/2/true 5
// CHECK-NEXT: branch/wrapped/1/true 7
// CHECK-NEXT: branch/wrapped/2/true 6
