// A C++ workload of several files that share many templates: the parser generator PEGTL and the
// formatter {fmt} (Debian: tao-pegtl-dev and libfmt-dev).
//
//   c++ -O2 -std=c++17 -DFMT_HEADER_ONLY *.cpp -pthread
//   ./a.out [ROUNDS [THREADS]]
//
// Each thread writes a sheet of formulas that refer to each other, parses it, evaluates it and
// prints one checksum. The run is deterministic, so every count repeats exactly.
//
// This workload is held out: measure with it, but do not profile it to choose an optimisation.
#ifndef FORMULA_H
#define FORMULA_H

#include <map>
#include <string>
#include <variant>
#include <vector>

struct formula;

struct operation {
  std::string name;
  std::vector<formula> operands;
};

/// A number, the name of another formula, or an operation.
struct formula {
  std::variant<double, std::string, operation> content;
};

using sheet = std::map<std::string, formula>;

sheet parse_sheet(const std::string &text);

/// Every formula's name and value, in the order of the values.
std::vector<std::pair<std::string, double>> evaluate_sheet(const sheet &formulas);

#endif
