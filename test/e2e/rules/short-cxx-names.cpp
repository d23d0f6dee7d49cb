// RUN: %counts %s --levels=2 | %rows %s
//
// RULE: a/every = count std::vector::push_back
// RULE: a/ints = count std::vector<int>::push_back
// RULE: a/mixed = count std::vector<std::pair>::push_back
// RULE: a/others = count std::vector::push_back,!std::vector<int>::*
// RULE: a/pooled = count std::vector<int,Pool<int>>::push_back
// RULE: b/appends = count call:std::string::append in main
// RULE: b/basic = count call:std::basic_string<char>::append in main
// RULE: b/made = count call:std::string::string in label
// RULE: b/text = count "take(const std::string &,unsigned)"
// RULE: b/wide = count "take(std::wstring&)"
// RULE: c/array = count std::array<int,4>::fill
// RULE: c/index = count std::map<int,std::string>::operator[]
// RULE: c/indexes = count std::map::operator[]
// RULE: d/current = count lib::version
// RULE: d/hidden = count label
// RULE: d/less = count operator< in "*(Ring const&, Ring const&)"
// RULE: d/one = count add<int>
// RULE: d/ring = count Ring<int>::put
// RULE: d/shift = count Ring::operator<<
// RULE: d/sums = count add
// RULE: exclude std::vector<long>::*
#include <array>
#include <map>
#include <string>
#include <vector>

template <typename T> struct Pool : std::allocator<T> {
  template <typename Other> struct rebind {
    using other = Pool<Other>;
  };
};

template <typename T, int Size = 16> struct Ring {
  template <typename Item> void put(Item) {}
  template <typename Item> void operator<<(Item) {}
};
template <typename T> bool operator<(const Ring<T> &, const Ring<T> &) { return false; }

template <typename... Numbers> void add(Numbers...) {}

namespace lib {
namespace v1 {
void version() {}
} // namespace v1
inline namespace current {
void version() {}
} // namespace current
} // namespace lib

namespace {
void label(std::string *into) { new (into) std::string(3, 'x'); }
} // namespace

void take(const std::string &, unsigned) {}
void take(std::string &, unsigned) {}
void take(std::wstring &) {}
void take(const std::wstring &) {}

int main() {
  std::vector<int> ints;
  std::vector<long> longs;
  std::vector<std::pair<int, int>> pairs;
  std::vector<int, Pool<int>> pooled;
  for (int i = 0; i < 8; i++) {
    ints.push_back(i);
    longs.push_back(i);
    if (i < 4)
      pairs.push_back({i, i});
    if (i < 1)
      pooled.push_back(i);
  }

  std::string text;
  std::wstring wide;
  label(&text);
  text.append("ab").append(2, 'c');
  wide.append(L"ab");
  take(text, 0);
  take(static_cast<const std::string &>(text), 0);
  take(wide);
  take(static_cast<const std::wstring &>(wide));

  std::array<int, 4>().fill(0);
  std::array<int, 40>().fill(0);
  std::map<int, std::string>()[1] = "";
  std::map<int, std::string, std::greater<>>()[1] = "";

  lib::version();
  lib::v1::version();
  Ring<int> ring;
  ring.put(1);
  ring.put('a');
  Ring<long>().put(1);
  ring << 1;
  add(1);
  add(1, 2);
  return ring < ring;
}

// CHECK: a/every 13
// CHECK: a/ints 8
// CHECK: a/mixed 4
// CHECK: a/others 5
// CHECK: a/pooled 1
// CHECK: b/appends 2
// CHECK: b/basic 2
// CHECK: b/made 1
// CHECK: b/text 1
// CHECK: b/wide 1
// CHECK: c/array 1
// CHECK: c/index 1
// CHECK: c/indexes 2
// CHECK: d/current 1
// CHECK: d/hidden 1
// CHECK: d/less 1
// CHECK: d/one 1
// CHECK: d/ring 2
// CHECK: d/shift 1
// CHECK: d/sums 2
