#include "formula.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <unordered_map>

namespace {

using values = std::vector<double>;

const std::map<std::string, std::function<double(values &)>> functions = {
    {"sum", [](values &all) { return std::accumulate(all.begin(), all.end(), 0.0); }},
    {"product",
     [](values &all) { return std::accumulate(all.begin(), all.end(), 1.0, std::multiplies<>()); }},
    {"max", [](values &all) { return *std::max_element(all.begin(), all.end()); }},
    {"median",
     [](values &all) {
       std::sort(all.begin(), all.end());
       return all[all.size() / 2];
     }},
};

struct evaluator {
  const sheet &formulas;
  std::unordered_map<std::string, double> known;

  double operator()(double number) const { return number; }

  double operator()(const std::string &name) {
    if (const auto found = known.find(name); found != known.end())
      return found->second;
    const double value = std::fmod(std::visit(*this, formulas.at(name).content), 1000);
    return known[name] = value;
  }

  double operator()(const operation &applied) {
    values operands;
    std::transform(applied.operands.begin(), applied.operands.end(), std::back_inserter(operands),
                   [this](const formula &operand) { return std::visit(*this, operand.content); });
    return functions.at(applied.name)(operands);
  }
};

} // namespace

std::vector<std::pair<std::string, double>> evaluate_sheet(const sheet &formulas) {
  evaluator value_of{formulas, {}};
  std::vector<std::pair<std::string, double>> results;
  for (const auto &entry : formulas)
    results.emplace_back(entry.first, value_of(entry.first));
  std::stable_sort(results.begin(), results.end(),
                   [](const auto &a, const auto &b) { return a.second < b.second; });
  return results;
}
