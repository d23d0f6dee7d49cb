#ifndef TALLY_MARK_ANCHORS_H
#define TALLY_MARK_ANCHORS_H

#include "select/Site.h"

#include "llvm/ADT/MapVector.h"

namespace tally {

/// Makes places for probes in one function, splitting edges and adding landing pads as needed. Code
/// goes before an anchor; asking twice for a place gives one anchor, so code stays in the order
/// that it was added. No instruction of the program is replaced before finish().
class Anchors {
public:
  explicit Anchors(Function &F) : F(F) {}

  Instruction *entry() { return startOfBlock(F.getEntryBlock()); }
  Instruction *startOfBlock(BasicBlock &Block);
  Instruction *onEdge(Edge Way);
  Instruction *afterReturn(CallBase &Call);

  /// Where an exception from the call passes first. Null if there can be none.
  Instruction *onUnwind(CallBase &Call);

  /// The same, but other calls' exceptions pass there too, so it is for code that does nothing for
  /// those. It adds no block for each call. Do not ask for both kinds in one function.
  Instruction *onAnyUnwind(CallBase &Call);

  /// Before each return, or the musttail call that stands for it.
  SmallVector<Instruction *, 2> returns();

  /// Every place where an exception leaves the function. Ask after the last onUnwind().
  SmallVector<Instruction *, 2> unwinds();

  /// Lets every exception stop at the function's landing pads, even one that they do not catch.
  void seeAllExceptions();

  /// A variable that starts at 0 and usually ends up in a register.
  AllocaInst *addVariable();

  void finish();

private:
  Instruction *placeholderBefore(Instruction *Next);
  BasicBlock *blockOnEdge(Edge Way);
  BasicBlock *addLandingPad();
  bool mayThrow(const CallInst &Call) const;

  Function &F;
  DenseMap<std::pair<const Value *, unsigned>, Instruction *> Known;
  SmallVector<Instruction *, 8> Placeholders;
  MapVector<CallInst *, BasicBlock *> PadOfCall;
  Type *Exception = nullptr;
  BasicBlock *SharedPad = nullptr;
  SmallVector<AllocaInst *, 4> Variables;
  bool SeesAllExceptions = false;
};

} // namespace tally

#endif
