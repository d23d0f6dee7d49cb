#ifndef TALLY_SELECT_RULEMATCHER_H
#define TALLY_SELECT_RULEMATCHER_H

#include "select/Site.h"

#include <array>
#include <map>

namespace tally {

/// All the spellings of one function or type. The short ones of C++ are worked out only if needed.
class AllSpellings {
public:
  AllSpellings(Symbols &Names, const Symbol &Name, bool WithLinked);

  bool matches(const tally_pattern &Pattern);
  ArrayRef<const char *> listed() const { return Listed; }
  const CxxSpellings &shortened();

private:
  Symbols &Names;
  const Symbol &Name;
  SmallVector<const char *, 8> Listed;
  std::optional<CxxSpellings> Shortened;
};

/// Finds the rules that name a site, in time that does not grow with the number of rules.
class RuleMatcher {
public:
  RuleMatcher(const RuleSet &Rules, Symbols &Names, Phase When);
  ~RuleMatcher();
  RuleMatcher(const RuleMatcher &) = delete;
  RuleMatcher &operator=(const RuleMatcher &) = delete;

  /// Whether any rule, other than an exclusion, could choose such a site.
  bool wants(tally_point Point) const { return Wanted[Point]; }
  bool wantsAny() const { return is_contained(Wanted, true); }

  /// Exclusions too, in the order written.
  SmallVector<const tally_rule *, 4> match(const Site &At, Place Where);

private:
  class Group;

  void add(const tally_rule &Rule, tally_point Point);

  Symbols &Names;
  std::array<bool, TALLY_POINT_KINDS> Wanted{};
  std::array<std::map<unsigned, std::unique_ptr<Group>>, TALLY_POINT_KINDS> Groups;
};

} // namespace tally

#endif
