#include "select/Mistakes.h"

#include "plan/Diagnostics.h"

#include "llvm/ADT/StringExtras.h"

namespace tally {

StringRef nearestName(StringRef Written, ArrayRef<StringRef> Names) {
  const std::string Wanted = Written.str();
  std::pair<size_t, StringRef> Best{SIZE_MAX, ""};
  for (const StringRef Name : Names)
    if (Name != Written)
      Best = std::min(Best, {tally_misspelling(Wanted.c_str(), Name.str().c_str()), Name});
  return Best.second;
}

std::string adviceOn(StringRef Written, ArrayRef<StringRef> Names) {
  constexpr size_t MostListed = 12;
  if (const StringRef Nearest = nearestName(Written, Names); !Nearest.empty())
    return ("; did you mean '" + Nearest + "'?").str();
  if (Names.empty())
    return "";
  return (Names.size() == 1 ? "; there is only " : "; there are ") +
         join(Names.take_front(MostListed), ", ") + (Names.size() > MostListed ? " and more" : "");
}

void MistakeLog::add(const tally_rule &Rule, const Mistake &Found, StringRef Point) {
  auto [Known, IsNew] = Worst.insert({&Rule, Found});
  if (IsNew || Known->second.What < Found.What)
    Known->second = {Found.What, Found.Column, ("at " + Point + ", " + Found.Message).str()};
}

// A rule that the first release accepted must still compile, and one with a wildcard may well find
// its sites in another file. So those only get a warning.
void MistakeLog::report(const Module &M, RuleSet &Rules) const {
  for (const auto &[Rule, Found] : Worst) {
    Rules.noteMiss(*Rule, Found.Message);
    if (Rules.hasMatched(*Rule) || (Found.What == Mistake::Absent && !Rule->names_one_place))
      continue;
    const std::string Message =
        Rules.describe(tally_position{Rule->position.line, Found.Column}) + Found.Message;
    if (Rule->uses_types && Rule->names_one_place && Found.What != Mistake::Unavailable)
      reportError(M, Message);
    else
      reportAdvice(Message + "\n  '" + Rule->text + "' counts nothing in " + M.getSourceFileName());
  }
}

} // namespace tally
