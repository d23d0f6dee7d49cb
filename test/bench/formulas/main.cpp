#include "formula.h"

#include <cstdio>
#include <cstdlib>
#include <random>
#include <thread>

#include <fmt/format.h>

namespace {

constexpr int max_threads = 64;
constexpr unsigned cells = 1000;

std::string write_formula(unsigned cell, std::minstd_rand &random) {
  std::vector<std::string> operands(2 + random() % 4);
  for (std::string &operand : operands)
    operand = cell != 0 && random() % 2 == 0
                  ? fmt::format("cell{}", random() % cell)
                  : fmt::format("{:.2f}", static_cast<double>(random() % 9999) / 64);
  return fmt::format("cell{} = {}({}) * ({})\n", cell, cell % 2 == 0 ? "max" : "median",
                     fmt::join(operands, ", "), fmt::join(operands, " + "));
}

unsigned long process(unsigned seed) {
  std::minstd_rand random(seed);
  std::string text;
  for (unsigned cell = 0; cell < cells; cell++)
    text += write_formula(cell, random);
  unsigned long checksum = 0;
  for (const auto &[name, value] : evaluate_sheet(parse_sheet(text)))
    for (const char letter : fmt::format("{:>12}: {:g}\n", name, value))
      checksum = checksum * 31 + letter;
  return checksum;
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
