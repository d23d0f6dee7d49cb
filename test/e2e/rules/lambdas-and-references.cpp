// RUN: %counts %s | %rows %s
// RULE: count ns::*; before = sum before(n) at exit:raise; passed = sum byte at call:raise
// RULE: after = sum n at exit:raise
namespace ns {
template <class T> T outer(T x) {
  return [](T y) { return y; }(x);
}
int first() {
  return [] { return 0; }();
}
int second() {
  return [](auto y) { return y; }(0);
}
} // namespace ns

static void raise(long &n, const unsigned char &byte) { n += byte; }

int main() {
  long level = 1;
  raise(level, 200);
  raise(level, 200);
  return ns::outer(0) + ns::first() + ns::second();
}

// CHECK: after 602
// CHECK: before 202
// CHECK: entry/ns::first()::$_0::operator()() const 1
// CHECK: entry/ns::outer<int>(int)::'lambda'(int)::operator()(int) const 1
// CHECK: entry/ns::second()::$_0::operator()<int>(int) const 1
// CHECK: passed 400
