// Tells what the source of a Rust function says from what rustc has added: checks for overflow and
// bounds, the tests that decide what to drop, and the state machine of an `async` body.
#ifndef TALLY_SELECT_RUSTFUNCTION_H
#define TALLY_SELECT_RUSTFUNCTION_H

#include "select/RustSource.h"
#include "select/Site.h"

namespace tally {

/// Valid until the function changes.
class RustFunction {
public:
  RustFunction(Function &F, Symbols &Names, RustSource &Source);

  /// All of them, as sourceOrder gives them.
  ArrayRef<BasicBlock *> blocks() const { return Order; }
  /// Without those that only unwind, resume an `async` body or report a failed check.
  std::vector<BasicBlock *> sourceBlocks() const;

  bool isAsync() const { return Async; }
  /// Whether a terminator chooses between ways because the source says so.
  bool isDecision(const Instruction &Terminator) const;
  /// As invertedBranches in Conditions.h.
  SmallPtrSet<const BranchInst *, 8> invertedBranches() const;

  /// In RustLoops.cpp.
  std::vector<SourceLoop> loops() const;

private:
  friend class RustLoopFinder;

  RustSource::Position positionOf(const Instruction &I) const {
    return Source.find(I.getDebugLoc().get());
  }
  /// Whether control reaches the block without an exception or a resumption.
  bool isNormal(const BasicBlock *Block) const { return Dominators.count(Block); }
  bool isFailedCheck(const BasicBlock &Block) const;
  BasicBlock *commonDominator(BasicBlock *A, BasicBlock *B) const;
  void findDominators();

  Symbols &Names;
  RustSource &Source;
  bool Async;
  std::vector<BasicBlock *> Order;
  DenseMap<const BasicBlock *, unsigned> Index;
  /// The immediate dominator of each normal block, over the edges between those alone. LLVM's own
  /// tree would lose a loop that is resumed in its middle.
  DenseMap<const BasicBlock *, BasicBlock *> Dominators;
};

/// As isUnsignedValue. A byte or a 16-bit number that is in no variable is taken to be unsigned.
bool isUnsignedInRust(Value &V, Function &F);

/// Whether the store only keeps a variable where a debugger can see it.
bool isDebugSpill(const Instruction &I);

} // namespace tally

#endif
