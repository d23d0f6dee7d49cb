// RUN: %counts %s -std=c++20 | %rows %s
// RULE: new = count call:malloc if arg0>=1000 by caller
// RULE: count note by stack; time timed by caller
#include <coroutine>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

void *operator new(std::size_t size) { return std::malloc(size); }
void operator delete(void *memory) noexcept { std::free(memory); }

static void *volatile kept;
void note() {}
void timed() {}

void with_vector() { kept = std::vector<int>(1000).data(); }
// Part of this is in the shared C++ library, and how much depends on the level.
void with_string() { kept = std::string(2000, 'x').append(5000, 'y').data(); }

struct Guard {
  ~Guard() { note(); }
};
void fail() {
  const Guard guard;
  throw 1;
}
void attempt() {
  try {
    fail();
  } catch (int) {
    note();
  }
}

struct First {
  virtual ~First() = default;
};
struct Second {
  virtual void run() = 0;
};
// It has thunks, and several variants of its constructor and destructor.
struct Both : First, Second {
  Both() { note(); }
  ~Both() override { note(); }
  void run() override { timed(); }
};
void objects() {
  Both *volatile both = new Both;
  static_cast<Second *>(both)->run();
  delete static_cast<First *>(both);
}

void wrapped() { std::function<void()>{note}(); }

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};
Task task() {
  note();
  co_await std::suspend_always{};
  note();
}
void resume(std::coroutine_handle<> handle) { handle.resume(); }

int main() {
  with_vector();
  with_string();
  attempt();
  objects();
  wrapped();
  resume(task().handle);
}

// CHECK: entry/note() 7
// CHECK-NEXT: entry/note():by-stack/main/attempt()/fail()/Guard::~Guard()/note() 1
// CHECK-NEXT: entry/note():by-stack/main/attempt()/note() 1
// CHECK-NEXT: entry/note():by-stack/main/objects()/Both::Both()/note() 1
// CHECK-NEXT: entry/note():by-stack/main/objects()/Both::~Both()/note() 1
// CHECK-NEXT: entry/note():by-stack/main/resume({{.*}})/task()/note() 1
// CHECK-NEXT: entry/note():by-stack/main/task()/note() 1
// CHECK-NEXT: entry/note():by-stack/main/wrapped()/note() 1
// CHECK-NEXT: new 3
// CHECK-NEXT: new:by-caller/with_string() 2
// CHECK-NEXT: new:by-caller/with_vector() 1
// CHECK: {{.*}}time/timed():by-caller/Both::run() calls=1
