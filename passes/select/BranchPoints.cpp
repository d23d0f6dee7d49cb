// `branch:` and `switch:`.
#include "select/Conditions.h"
#include "select/Points.h"
#include "select/ValueTypes.h"

namespace tally {
namespace {

void addOutcome(const Search &S, tally_point Point, unsigned Ordinal, Edge Way, std::string Name) {
  Site &Added = S.add(Point, Ordinal, Way.From);
  Added.Successor = Way.Successor;
  Added.Outcome = std::move(Name);
}

void addCases(const Search &S, unsigned Ordinal, SwitchInst &Switch) {
  // Only a label with its top bit set depends on the type's sign, which takes a search to learn.
  const bool Unsigned =
      any_of(Switch.cases(), [](const auto &Case) { return Case.getCaseValue()->isNegative(); }) &&
      (S.Rust ? isUnsignedInRust : isUnsignedValue)(*Switch.getCondition(), S.F);
  for (const auto &Case : Switch.cases()) {
    SmallString<24> Label("case=");
    Case.getCaseValue()->getValue().toString(Label, 10, !Unsigned);
    addOutcome(S, TALLY_POINT_SWITCH, Ordinal, {&Switch, Case.getSuccessorIndex()},
               std::string(Label));
  }
  addOutcome(S, TALLY_POINT_SWITCH, Ordinal, {&Switch, 0}, "default");
}

void addLabels(const Search &S, unsigned Ordinal, IndirectBrInst &Jump) {
  SmallPtrSet<const BasicBlock *, 16> Seen;
  for (unsigned Index = 0; Index < Jump.getNumSuccessors(); ++Index) {
    BasicBlock *Label = Jump.getSuccessor(Index);
    if (!Seen.insert(Label).second)
      continue;
    addOutcome(S, TALLY_POINT_SWITCH, Ordinal, {&Jump, Index},
               Label->hasName() ? component(Label->getName()) : std::to_string(Seen.size()));
    // clang gives all of a function's computed gotos one jump, which has no line.
    S.Found.back().Where = firstLocation(*Label);
  }
}

} // namespace

void findBranches(const Search &S) {
  const auto Inverted = S.Rust ? S.Rust->invertedBranches() : invertedBranches(S);
  unsigned Ordinal = 0;
  for (BasicBlock *Block : S.sourceBlocks()) {
    auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    if (!Branch || !Branch->isConditional() || !S.isDecision(*Branch))
      continue;
    ++Ordinal;
    const unsigned Holds = Inverted.contains(Branch) ? 1 : 0;
    addOutcome(S, TALLY_POINT_BRANCH, Ordinal, {Branch, Holds}, "true");
    addOutcome(S, TALLY_POINT_BRANCH, Ordinal, {Branch, 1 - Holds}, "false");
  }
}

void findSwitches(const Search &S) {
  unsigned Ordinal = 0;
  for (BasicBlock *Block : S.sourceBlocks()) {
    Instruction *Terminator = Block->getTerminator();
    if (auto *Jump = dyn_cast<IndirectBrInst>(Terminator))
      addLabels(S, ++Ordinal, *Jump);
    else if (auto *Switch = dyn_cast<SwitchInst>(Terminator); Switch && S.isDecision(*Switch))
      addCases(S, ++Ordinal, *Switch);
  }
}

} // namespace tally
