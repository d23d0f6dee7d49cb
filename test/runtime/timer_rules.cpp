// Timers from rules, left by exceptions, by longjmp and by suspending.
// REQUIRES: c++
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: env TALLY_RUNTIME=%fake_clock RULES='time one,two,three,outer,then,task' %modes c++ p %s -std=c++20
// RUN: run() { for mode in atomic sharded; do TALLY_FILE=$1.tally ./p.$mode $1 && \
// RUN:   not grep ^note $1.tally && %records timer $1.tally | grep -v calls:0 | %exactly $2 %s \
// RUN:   || return 1; done; }
//
// RUN: run throw LEFT && run longjmp LEFT
// LEFT: time/outer calls:1 total_ns:260005 self_ns:200000
// LEFT: time/outer>time/one calls:20000 total_ns:60000 self_ns:20000
// LEFT: time/outer>time/one>time/two calls:20000 total_ns:40000 self_ns:20000
// LEFT: time/outer>time/one>time/two>time/three calls:20000 total_ns:20000 self_ns:20000
// LEFT: time/outer>time/then calls:1 total_ns:5 self_ns:5
//
// One call, and no time while it is suspended.
// RUN: run coroutine COROUTINE
// COROUTINE: time/task() calls:1 total_ns:16 self_ns:11
// COROUTINE: time/task()>time/then calls:1 total_ns:5 self_ns:5

#include "fake_clock.h"
#include "work.h"

#include <coroutine>
#include <csetjmp>
#include <thread>

static std::jmp_buf catcher;
static bool throwing;

extern "C" {
void three() {
  SPEND(1);
  if (throwing)
    throw 1;
  std::longjmp(catcher, 1);
}

void two() { SPEND(1), three(); }
void one() { SPEND(1), two(); }
void then() { SPEND(5); }

void outer() {
  for (volatile int i = 0; i < 20000; i = i + 1) {
    try {
      if (setjmp(catcher) == 0)
        one();
    } catch (int) {
    }
    SPEND(10);
  }
  then();
}
}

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
  SPEND(1);
  co_await std::suspend_always();
  SPEND(10);
  then();
}

int main(int, char **argv) {
  CASE("throw") throwing = true, outer();
  CASE("longjmp") outer();
  CASE("coroutine") {
    Task started = task();
    SPEND(1000);
    std::thread([&] { started.handle.resume(); }).join();
  }
}
