// RUN: %counts %s -std=c++20 -pthread | %rows %s
// RUN: %counts %s -std=c++20 -pthread -flto=thin -fuse-ld=lld --levels=2 | %rows %s
// RULE: count task; count exit:task; count branch:task; count switch:task; hist trips at loop:task
// RULE: time task,leaf,between
#include <coroutine>
#include <thread>

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
};

static void leaf() {}
static void between() {}

static Task task(int rounds) {
  for (int i = 0; i < rounds; i++) {
    leaf();
    co_await std::suspend_always();
  }
  leaf();
}

int main() {
  Task running = task(3);
  while (!running.handle.done()) {
    between();
    std::thread([&] { running.handle.resume(); }).join();
  }
  running.handle.destroy();
}

// CHECK-NOT: {{.+}}
// CHECK: branch/task(int)/1/false 1
// CHECK-NEXT: branch/task(int)/1/true 3
// CHECK-NEXT: entry/task(int) 1
// CHECK-NEXT: exit/task(int) 1
// CHECK-NEXT: loop/task(int)/1 3
// CHECK-NEXT: loop/task(int)/1:trips count=1 sum=3 3..3:1
// CHECK-NEXT: time/between() calls=3
// CHECK-NEXT: time/task(int) calls=1
// CHECK-NEXT: time/task(int) > time/leaf() calls=4
// CHECK-NOT: {{.+}}
