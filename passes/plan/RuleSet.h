#ifndef TALLY_PLAN_RULESET_H
#define TALLY_PLAN_RULESET_H

#include "Compat.h"
#include "plan/Shared.h"

#include <memory>
#include <vector>

namespace tally {

/// The user's rules, and what became of each in one module.
class RuleSet {
public:
  /// Reads the options, or else the environment. After reporting an error it holds no rules.
  explicit RuleSet(const Module &M);

  ArrayRef<tally_rule> all() const { return {Parsed->rules, Parsed->count}; }
  const tally_settings &settings() const { return Parsed->settings; }
  /// Whether threads update cells of their own, with `update=auto` decided.
  bool isSharded() const { return Sharded; }

  /// Whether `set fidelity` keeps a probe of this rating.
  bool keeps(int64_t Fidelity) const { return Fidelity >= settings().fidelity; }
  bool isActive(const tally_rule &Rule) const { return tally_rule_is_active(Parsed.get(), &Rule); }

  void noteMatch(const tally_rule &Rule) { Matched[&Rule - Parsed->rules] = true; }
  bool hasMatched(const tally_rule &Rule) const { return Matched[&Rule - Parsed->rules]; }

  /// Why the rule took none of the sites that it named; empty if it took one, or named none.
  StringRef reasonForMiss(const tally_rule &Rule) const {
    return hasMatched(Rule) ? StringRef() : Misses[&Rule - Parsed->rules];
  }
  void noteMiss(const tally_rule &Rule, StringRef Reason) {
    Misses[&Rule - Parsed->rules] = Reason;
  }

  /// Such as "rules.txt:3:1: 'count f'", to begin a message.
  std::string describe(const tally_rule &Rule) const;
  std::string describe(tally_position Position) const;

  /// A hash of the rules that ignores spacing and comments; 0 if there are no rules.
  uint64_t hash() const;

private:
  void parse(const Module &M, StringRef Text);

  std::unique_ptr<tally_rules, decltype(&tally_rules_free)> Parsed{nullptr, tally_rules_free};
  std::string Origin;
  std::vector<bool> Matched;
  std::vector<std::string> Misses;
  bool Sharded = false;
};

} // namespace tally

#endif
