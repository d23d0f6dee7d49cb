// RUN: %counts %s --static | %rows %s --implicit-check-not=entry/
// RULE: count ns::*,operator*,_Z6taggedB3newv
// RULE: count call:ns::Base::~Base; count icall:main by target
namespace ns {
template <typename T> struct Box {};
template <typename T> T *nested(Box<Box<T>>) { return nullptr; }
template <int... N> struct List {};
template <int... N> void packed(List<N...>) {}

struct Base {
  Base() {}
  virtual ~Base() { sink = 0; }
  int get() { return 1; }
  int get() const { return 2; }
  volatile int sink;
};
struct Empty : Base {
  ~Empty() override {}
};
struct Other {
  virtual void poke() = 0;
};
struct Shared : virtual Base {
  Shared() {}
};
struct Both : Shared, Other {
  void poke() override {}
};
} // namespace ns

struct Number {};
Number operator/(Number, Number) { return {}; }
[[gnu::abi_tag("new")]] void tagged() {}

int main() {
  ns::nested(ns::Box<ns::Box<int>>());
  ns::packed(ns::List<>());
  ns::Base *volatile empty = new ns::Empty;
  empty->get();
  static_cast<const ns::Base *>(empty)->get();
  delete empty;
  ns::Shared shared;
  ns::Both both;
  ns::Other *volatile other = &both;
  other->poke();
  Number() / Number();
  tagged();
}

// One call for each object, from Empty, Shared and Both. The fourth site unwinds Both's
// constructor.
// CHECK: call/ns::Base::~Base() 3 static=4
// CHECK-NEXT: entry/(operator/(Number, Number)) 1 static=1
// CHECK-NEXT: entry/ns::Base::Base() 3 static=1
// CHECK-NEXT: entry/ns::Base::get() 1 static=1
// CHECK-NEXT: entry/ns::Base::get() const 1 static=1
// CHECK-NEXT: entry/ns::Base::~Base() 3 static=1
// CHECK-NEXT: entry/ns::Both::Both() 1 static=1
// CHECK-NEXT: entry/ns::Both::poke() 1 static=1
// CHECK-NEXT: entry/ns::Both::~Both() 1 static=1
// CHECK-NEXT: entry/ns::Empty::Empty() 1 static=1
// CHECK-NEXT: entry/ns::Empty::~Empty() 1 static=1
// CHECK-NEXT: entry/ns::Other::Other() 1 static=1
// CHECK-NEXT: entry/ns::Shared::Shared() 2 static=1
// CHECK-NEXT: entry/ns::Shared::~Shared() 2 static=1
// CHECK-NEXT: entry/ns::nested<int>(ns::Box<ns::Box<int>>) 1 static=1
// CHECK-NEXT: entry/ns::packed<>(ns::List<>) 1 static=1
// CHECK-NEXT: entry/tagged() 1 static=1
// CHECK: icall/main/1:by-target/ns::Empty::~Empty() 1 static={{.*}}
// CHECK: icall/main/2:by-target/ns::Both::poke() 1 static={{.*}}
