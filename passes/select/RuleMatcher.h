// Asks rules/matcher.h about the sites of the IR.
#ifndef TALLY_SELECT_RULEMATCHER_H
#define TALLY_SELECT_RULEMATCHER_H

#include "select/Site.h"

namespace tally {

/// All the spellings of one function or type. The short ones of C++ are worked out only if needed.
class AllSpellings : public tally_spellings {
public:
  AllSpellings(Symbols &Names, const Symbol &Name, bool WithLinked);
  AllSpellings(const AllSpellings &) = delete;
  AllSpellings &operator=(const AllSpellings &) = delete;

private:
  Symbols &Names;
  const Symbol &Name;
  std::optional<std::string> Choices;
};

class RuleMatcher {
public:
  RuleMatcher(const RuleSet &Rules, Symbols &Names, Phase When);

  /// Whether any rule could choose such a site, or an exclusion names its point.
  bool wants(tally_point Point) const {
    return IsNamed[Point] || tally_matcher_wants(Matcher.get(), Point);
  }
  bool wantsAny() const;

  /// Exclusions too, in the order written.
  SmallVector<const tally_rule *, 4> match(const Site &At, Place Where);

private:
  const RuleSet &Rules;
  Symbols &Names;
  bool IsNamed[TALLY_POINT_KINDS] = {};
  std::unique_ptr<tally_matcher, decltype(&tally_matcher_free)> Matcher{tally_matcher_create(),
                                                                        tally_matcher_free};
};

} // namespace tally

#endif
