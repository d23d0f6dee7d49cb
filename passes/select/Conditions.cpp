// clang compiles `!` in a condition by exchanging the targets of the branches below it, and leaves
// no other trace. So the sides are worked out backwards from where they lead. The last branch of a
// condition chooses between the statement's own two blocks. Each earlier one, for an operand of &&
// or ||, shares a target with a later one, or hands a constant to a phi that a later one tests.
#include "select/Conditions.h"

#include "select/CompilerGenerated.h"

#include "llvm/IR/PatternMatch.h"

namespace tally {
namespace {

using BranchSet = SmallPtrSet<const BranchInst *, 8>;

/// Whether a value is negated an odd number of times on its way to deciding a statement.
bool isNegated(const Value *Truth, const BranchSet &Inverted) {
  using namespace PatternMatch;
  bool Negated = false;
  SmallPtrSet<const Value *, 8> Seen;
  while (Truth->hasOneUse() && Seen.insert(Truth).second) {
    const User *Next = Truth->user_back();
    if (const auto *Branch = dyn_cast<BranchInst>(Next))
      return Negated != Inverted.contains(Branch);
    const auto *Compare = dyn_cast<ICmpInst>(Next);
    if (Compare && Compare->isEquality() && match(Compare->getOperand(1), m_Zero()))
      Negated ^= Compare->getPredicate() == CmpInst::ICMP_EQ;
    else if (match(Next, m_Not(m_Value())))
      Negated = !Negated;
    else if (!isa<CastInst, PHINode>(Next) && !isIntrinsic(*Next, "llvm.expect"))
      break;
    Truth = Next;
  }
  return Negated;
}

/// Where && or || makes a value: whether a jump from one block to the other says that it holds.
std::optional<bool> truthOfShortCut(const BasicBlock *From, const BasicBlock &To,
                                    const BranchSet &Inverted) {
  const auto *Phi = dyn_cast<PHINode>(&To.front());
  if (!Phi || !Phi->getType()->isIntegerTy(1))
    return std::nullopt;
  const auto *Given = dyn_cast<ConstantInt>(Phi->getIncomingValueForBlock(From));
  return Given ? std::optional(Given->isOne() != isNegated(Phi, Inverted)) : std::nullopt;
}

/// clang never exchanges the targets of a loop's test, but may put the loop's exit first.
SmallPtrSet<const Instruction *, 8> loopTests(const Search &S) {
  std::vector<Site> Loops;
  findLoops({S.F, S.Blocks, S.Names, S.When, Loops});
  SmallPtrSet<const Instruction *, 8> Tests;
  for (const Site &Loop : Loops)
    Tests.insert(Loop.At);
  return Tests;
}

} // namespace

BranchSet invertedBranches(const Search &S) {
  BranchSet Inverted;
  if (S.When != Phase::Source || !S.Names.isFromClang())
    return Inverted;
  const bool HasNames = S.F.getEntryBlock().hasName();
  const auto Tests = HasNames ? SmallPtrSet<const Instruction *, 8>() : loopTests(S);
  auto IsThenBlock = [&](const BranchInst &Branch, const BasicBlock &Block) {
    if (HasNames)
      return roleOf(Block) == "if.then" || roleOf(Block) == "cond.true";
    const BasicBlock *Here = Branch.getParent();
    return Here->getNextNode() == &Block && !Tests.contains(&Branch) &&
           Branch.getSuccessor(0) != Here && !Branch.hasMetadata(LLVMContext::MD_loop);
  };

  DenseMap<const BasicBlock *, bool> MeansTrue;
  for (const BasicBlock *Block : reverse(S.Blocks)) {
    const auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    if (!Branch || !Branch->isConditional() || isCompilerGenerated(*Branch))
      continue;
    auto TruthOf = [&](const BasicBlock *Target) {
      const std::optional<bool> ShortCut = truthOfShortCut(Block, *Target, Inverted);
      const auto Known = MeansTrue.find(Target);
      return ShortCut || Known == MeansTrue.end() ? ShortCut : Known->second;
    };
    const BasicBlock *First = Branch->getSuccessor(0), *Second = Branch->getSuccessor(1);
    const std::optional<bool> OfFirst = TruthOf(First), OfSecond = TruthOf(Second);
    const bool Exchanged = OfFirst ? !*OfFirst : OfSecond.value_or(IsThenBlock(*Branch, *Second));
    if (Exchanged)
      Inverted.insert(Branch);
    MeansTrue[First] = !Exchanged;
    MeansTrue[Second] = Exchanged;
  }
  return Inverted;
}

} // namespace tally
