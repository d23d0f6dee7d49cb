// Tells the user why a rule's values have no meaning where the rule points.
#ifndef TALLY_SELECT_MISTAKES_H
#define TALLY_SELECT_MISTAKES_H

#include "plan/RuleSet.h"

#include "llvm/ADT/MapVector.h"

namespace tally {

/// Why an expression has no value at one site.
struct Mistake {
  /// From the least likely to be the rule's fault to the most.
  enum Kind : uint8_t {
    Absent,      ///< The site has no such name or argument, as many under a wildcard will not.
    Unavailable, ///< The rule may be right, but this file does not hold what it needs.
    Misspelt,    ///< The site has no such name, but one much like it.
    Wrong,       ///< A term has no such field, or a type that does not fit.
  };
  Kind What;
  uint32_t Column;
  std::string Message;
};

/// Empty if none of the names is near.
StringRef nearestName(StringRef Written, ArrayRef<StringRef> Names);

/// Ends a message about an unknown name: with the nearest one, or else the first few.
std::string adviceOn(StringRef Written, ArrayRef<StringRef> Names);

/// Keeps each rule's most telling mistake in a module.
class MistakeLog {
public:
  void add(const tally_rule &Rule, const Mistake &Found, StringRef Point);

  /// Reports those of the rules that then chose no site here.
  void report(const Module &M, RuleSet &Rules) const;

private:
  MapVector<const tally_rule *, Mistake> Worst;
};

} // namespace tally

#endif
