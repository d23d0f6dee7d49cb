// RUN: %counts %s | %rows %s
// RULE: count throw:*
// RULE: count throw:Failure by fn
// RULE: texts = count throw:"const char*"
// RULE: count catch:*
// RULE: sum kind at catch:handle
#include <stdexcept>

namespace {
template <typename Code> struct Failure {
  Code code;
};
} // namespace

static void raise(int kind) {
  if (kind == 0)
    throw Failure<int>{kind};
  if (kind == 1)
    throw "text";
  if (kind == 2)
    throw std::runtime_error("own");
  // The library throws this one.
  if (kind == 3)
    std::rethrow_exception(std::make_exception_ptr(kind));
}

static void handle(int kind) {
  try {
    raise(kind);
  } catch (const Failure<int> &) {
    try {
      throw;
    } catch (...) {
      raise(4);
    }
  } catch (const char *) { // NOLINT(bugprone-empty-catch)
  } catch (const std::exception &) {
    raise(4);
  } catch (long) {
    return;
  } catch (...) {
    raise(4);
  }
}

// A function that must not throw has a handler that the source does not have.
static void guarded() noexcept { raise(4); }

int main() {
  for (int kind = 0; kind < 5; kind++)
    for (int repeat = 0; repeat <= kind; repeat++)
      handle(kind);
  guarded();
}

// CHECK: catch/handle(int)/1 1
// CHECK: catch/handle(int)/1:#kind 0
// CHECK: catch/handle(int)/2 1
// CHECK: catch/handle(int)/2:#kind 0
// CHECK: catch/handle(int)/3 2
// CHECK: catch/handle(int)/3:#kind 2
// CHECK: catch/handle(int)/4 3
// CHECK: catch/handle(int)/4:#kind 6
// CHECK: catch/handle(int)/5 0
// CHECK: catch/handle(int)/5:#kind 0
// CHECK: catch/handle(int)/6 4
// CHECK: catch/handle(int)/6:#kind 12
// CHECK: texts 2
// CHECK: throw/(anonymous namespace)::Failure<int> 1
// CHECK: throw/(anonymous namespace)::Failure<int>:by-fn/raise(int) 1
// CHECK: throw/char const* 2
// CHECK: throw/rethrow 1
// CHECK: throw/std::runtime_error 3
