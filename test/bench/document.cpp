// A C++ workload of templates, virtual calls and exceptions: "JSON for Modern C++" (Debian:
// nlohmann-json3-dev).
//
//   c++ -O2 -std=c++17 document.cpp -pthread
//   ./a.out [ROUNDS [THREADS]]
//
// Each thread builds, prints, parses, encodes and sorts its own documents and prints one
// checksum. The library writes every byte through a virtual adapter, and reports every token to a
// virtual listener. The run is deterministic, so every count repeats exactly.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

#include <nlohmann/json.hpp>

using nlohmann::json;

namespace {

constexpr int max_threads = 64;
constexpr unsigned orders = 1000;

// Sums up a document while it is parsed.
class digest : public json::json_sax_t {
public:
  unsigned long sum = 0;

  bool null() override { return add(1); }
  bool boolean(bool value) override { return add(value ? 3 : 2); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t, const string_t &text) override { return add(text.size()); }
  bool string(string_t &text) override { return add(text.size()); }
  bool binary(binary_t &bytes) override { return add(bytes.size()); }
  bool start_object(std::size_t) override { return add(4); }
  bool key(string_t &text) override { return add(text.size()); }
  bool end_object() override { return add(5); }
  bool start_array(std::size_t) override { return add(6); }
  bool end_array() override { return add(7); }
  bool parse_error(std::size_t, const std::string &, const json::exception &) override {
    return false;
  }

private:
  bool add(unsigned long value) {
    sum = sum * 31 + value;
    return true;
  }
};

json make_order(unsigned id, unsigned seed) {
  json order;
  order["id"] = id;
  order["customer"] = "customer \"" + std::to_string(seed) + "\"";
  order["price"] = seed / 64.0;
  order["paid"] = seed % 3 == 0;
  for (unsigned item = 0; item < seed % 8; item++)
    order["items"].push_back({{"part", seed * item % 997}, {"amount", item + 1}});
  return order;
}

unsigned long process(unsigned seed) {
  json book = json::array();
  for (unsigned id = 0; id < orders; id++) {
    seed = (seed * 75 + 74) % 65537;
    book.push_back(make_order(id, seed));
  }
  const std::string text = book.dump(2);
  json copy = json::from_cbor(json::to_cbor(json::parse(text)));
  if (copy != book)
    std::abort();

  std::stable_sort(copy.begin(), copy.end(),
                   [](const json &a, const json &b) { return a.at("price") < b.at("price"); });
  digest listener;
  if (!json::sax_parse(copy.dump(), &listener))
    std::abort();
  try {
    copy = json::parse(text.substr(0, text.size() / 10));
  } catch (const json::parse_error &error) {
    listener.sum += error.byte;
  }
  return listener.sum + json::diff(book.front(), copy.front()).size();
}

} // namespace

int main(int argc, char **argv) {
  const int rounds = argc > 1 ? std::atoi(argv[1]) : 10;
  const int count = argc > 2 ? std::atoi(argv[2]) : 1;
  if (rounds < 0 || count < 1 || count > max_threads)
    return 2;
  std::vector<unsigned long> checksums(count);
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (unsigned long &checksum : checksums)
    threads.emplace_back([rounds, &checksum] {
      for (int round = 0; round < rounds; round++)
        checksum += process(round + 1);
    });
  for (int i = 0; i < count; i++) {
    threads[i].join();
    std::printf("%lu\n", checksums[i]);
  }
  return 0;
}
