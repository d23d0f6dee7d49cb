// RUN: %counts %s | %rows %s
// RULE: count exit:thrower,passes,catches_other,looping; sum ret at passes
// RULE: hist trips at loop:looping
// RULE: time passes,catches_other,after; time call:thrower in looping; time loop:looping

static int thrower(int n) {
  if (n == 2)
    throw 2;
  return n;
}
static int passes(int n) { return thrower(n) + 10; }
static void catches_other(int n) {
  try {
    passes(n);
  } catch (const char *) {
  }
}
static void looping() {
  for (int n = 0; n < 100; n++)
    thrower(n);
}
static void after() {}

int main() {
  for (int n = 0; n < 4; n++) {
    try {
      catches_other(n);
    } catch (int) {
    }
  }
  try {
    looping();
  } catch (int) {
  }
  after();
}

// CHECK: entry/passes(int) 4
// CHECK-NEXT: entry/passes(int):#ret 34
// CHECK-NEXT: exit/catches_other(int) 4
// CHECK-NEXT: exit/looping() 1
// CHECK-NEXT: exit/passes(int) 4
// CHECK-NEXT: exit/thrower(int) 7
// CHECK-NEXT: loop/looping()/1 3
// CHECK-NEXT: loop/looping()/1:trips count=1 sum=3 3..3:1
// CHECK-DAG: time/after() calls=1
// CHECK-DAG: time/catches_other(int) calls=4
// CHECK-DAG: time/catches_other(int) > time/passes(int) calls=4
// CHECK-DAG: time/loop/looping()/1 calls=1
// CHECK-DAG: time/loop/looping()/1 > time/call/thrower(int) calls=3
