// Members, references, base classes, constants and strings in C++.
// RUN: %counts %s -std=c++17 | %rows %s
// RULE: a/this = sum this->items_.count at Queue::push; a/bare = sum items_.count at Queue::push
// RULE: a/call = sum items_.count at call:Queue::push; a/bases = sum id*100+weight at Queue::push
// RULE: a/static = sum made+Limit+Queue::Limit+app::level at Queue::push
// RULE: b/reference = sum n-before(n) at exit:bump; b/object = sum q.items_.count+arg1->weight at bump
// RULE: b/result = sum *ret at Queue::size; b/captured = sum step+items_.count at *lambda*
// RULE: c/scoped = count paint if color==Color::Red; c/short = count paint if color==Blue
// RULE: count paint by color
// RULE: d/copy = count greet by str(copy); d/reference = count greet by str(name)
// RULE: d/view = count greet by str(view); d/result = count greet by str(ret) if str(arg0)!=""
// RULE: e/slow = count bump if elapsed<1000s by before(n)
#include <string>
#include <string_view>

namespace app {
int level = 20000;
}
namespace unrelated {
int level = 1;
enum Sky { Blue = 9 };
} // namespace unrelated

enum class Color : unsigned char { Red = 200, Blue };

struct Root {
  int id = 3;
};
struct Padding {
  long unused = 0;
};
struct Weighed : virtual Root {
  int weight = 7;
};

class Queue : Padding, public Weighed {
public:
  static constexpr int Limit = 500;
  static inline int made = 0;

  Queue() { ++made; }
  void push() { ++items_.count; }
  const int &size() const { return items_.count; }
  int each(int step) {
    return [this, &step] { return step + items_.count; }();
  }

private:
  struct {
    int count = 4;
  } items_;
};

static void bump(int &n, const Queue &q) { n += 2; }
static void paint(Color color) {}
// NOLINTNEXTLINE(performance-unnecessary-value-param)
static std::string greet(const std::string &name, std::string copy, std::string_view view) {
  return "hi " + name;
}

int main() {
  Queue q;
  q.push();
  q.push();
  int n = q.size();
  bump(n, q);
  q.each(10);
  paint(Color::Red);
  paint(Color::Blue);
  paint(Color::Blue);
  greet("Ann", "a text that is too long to be kept inline", std::string_view("partial", 4));
  greet("", "short", {});
  return 0;
}

// CHECK: a/bare 9
// CHECK-NEXT: a/bases 614
// CHECK-NEXT: a/call 9
// CHECK-NEXT: a/static 42002
// CHECK-NEXT: a/this 9
// CHECK-NEXT: b/captured 16
// CHECK-NEXT: b/object 13
// CHECK-NEXT: b/reference 2
// CHECK-NEXT: b/result 6
// CHECK-NEXT: c/scoped 1
// CHECK-NEXT: c/short 2
// CHECK: d/copy:by-str(copy)/a text that is too long to be kept inline 1
// CHECK-NEXT: d/copy:by-str(copy)/short 1
// CHECK: d/reference:by-str(name)/() 1
// CHECK-NEXT: d/reference:by-str(name)/Ann 1
// CHECK: d/result:by-str(ret)/hi Ann 1
// CHECK: d/view:by-str(view)/() 1
// CHECK-NEXT: d/view:by-str(view)/part 1
// CHECK: e/slow:by-before(n)/6 1
// CHECK: entry/paint(Color):by-color/200 1 Red
// CHECK-NEXT: entry/paint(Color):by-color/201 2 Blue
