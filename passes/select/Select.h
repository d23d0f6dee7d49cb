// Chooses the sites that the rules ask for. Nothing under select/ changes the IR.
#ifndef TALLY_SELECT_SELECT_H
#define TALLY_SELECT_SELECT_H

#include "select/Probe.h"
#include "select/RuleMatcher.h"
#include "select/SiteFinder.h"

namespace tally {

/// The attribute of a function that Tally has finished with, and never instruments again.
constexpr StringLiteral InstrumentedAttribute = "tally-instrumented";

struct Selection {
  std::vector<Choice> Choices;
  SmallVector<const tally_rule *, 4> Exclusions; ///< Those that removed something.

  struct Miss {
    const DILocation *Where;
    std::string Message;
  };
  std::vector<Miss> Misses;
};

class Selector {
public:
  Selector(Module &M, Plan &P, Symbols &Names, Phase When);

  /// Whether any rule or mark belongs to the phase.
  bool hasWork() const { return HasMarks || Matcher.wantsAny(); }

  Selection select(Function &F);

  /// Notes the rules as matched and makes the remarks, for a selection that will be marked.
  void announce(Function &F, const Selection &Chosen);

  /// Explains each rule whose values had no meaning at any site. Call after the last announce().
  void reportMistakes(const Module &M) const { Mistakes.report(M, P.Rules); }

private:
  void choose(Function &F, Site At, StringRef Refusal, Selection &Out);
  std::string addProbes(Function &F, const tally_rule &Rule, const ProbeMaker &Maker,
                        Choice &Chosen);
  void chooseMark(Function &F, Place Where, bool Excluded, Choice &Chosen);
  SmallVector<tally_point> wantedPoints() const;

  Plan &P;
  Symbols &Names;
  RuleMatcher Matcher;
  OperandFinder Operands;
  MistakeLog Mistakes;
  SmallPtrSet<const Function *, 4> Resolvers;
  bool HasMarks;
  SiteFinder Finder;
};

/// Why no rule may choose a site in the function, or nothing.
StringRef refusalOf(const Function &F, const Symbol &Name);

/// Whether it is a copy of what is defined elsewhere. An always_inline one is inlined at every
/// level, so that is the function's real body.
bool isInlineCopy(const GlobalValue *Global);

/// The ifunc resolvers and all that they call here. They run before libc and thread-local storage
/// are ready.
SmallPtrSet<const Function *, 4> resolversIn(const Module &M);

} // namespace tally

#endif
