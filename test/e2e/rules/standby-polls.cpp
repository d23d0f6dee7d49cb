// The switching thread follows its switch at once, however deep in a call that was set, and
// whichever way control comes back. Each case switches on, steps once, and switches off.
//
// RULE: count step standby
// RULE: time timed standby
// RULE: on * at start; off * at stop
// RUN: %counts %s | %rows %s

#include <csetjmp>

#define APART __attribute__((noinline))

static volatile int sink;
static int steps;
static std::jmp_buf back;

static void start() {}
static void stop() {}
static void timed() { steps++; }
static void step() { timed(); }

template <int Depth> APART int deep(int n) { return deep<Depth - 1>(n + 1) + 1; }
template <> APART int deep<0>(int n) { return start(), n; }

APART static int recursive(int n) { return n ? recursive(n - 1) * 3 + 1 : (start(), 0); }
APART __attribute__((const)) static int pure(int n) { return start(), n; }
[[noreturn]] APART static void raise() { throw(start(), 1); }
APART static void mayRaise(bool does) {
  if (does)
    raise();
}
APART static void catches(bool does) {
  try {
    mayRaise(does);
  } catch (int) {
  }
}
[[noreturn]] APART static void jump() { std::longjmp(back, (start(), 1)); }

template <typename Starts> APART void check(Starts starts) {
  step();
  starts();
  step();
  stop();
  step();
}

struct Steps {
  ~Steps() { step(); }
};

int main(int argc, char **) {
  const bool yes = argc > 0;
  check([&] { steps += deep<2>(argc); });
  check([&] { steps += deep<12>(argc); });
  check([&] { steps += recursive(argc + 2); });
  check([&] { steps += pure(argc); });
  check([&] { catches(yes); });
  check([&] {
    if (!setjmp(back))
      jump();
  });
  check([&] {
    try {
      Steps unwinding; // one step more
      mayRaise(yes);
    } catch (int) {
    }
  });
  check([&] {
    for (int i = 0; i < 100 * argc; i++) {
      if (i == 90)
        start();
      step(); // ten more
    }
  });
  sink = steps;
}

// CHECK-DAG: entry/step() 19
// CHECK-DAG: time/timed() calls=19
