// A thread must follow a switch that it has set itself, or that was set while it waited. So it
// polls on entry and after whatever may have done either, if a probe can follow. To follow other
// switches soon, it also polls in each loop that holds others, makes calls or never ends.
#include "optimize/Polls.h"

#include "plan/Standby.h"

#include "llvm/ADT/SetVector.h"

namespace tally {
namespace {

/// Finds the instructions that may switch something on, or wait, and then go on.
class SwitchFinder {
public:
  SwitchFinder(const Plan &P, const Barriers &Stops) : P(P), Stops(Stops) {}

  /// For an invoke, this speaks of its normal return.
  bool maySwitch(const Instruction &I, unsigned Depth = 0) {
    if (const auto *Mark = dyn_cast<Marker>(&I))
      return P.descriptor(Mark->descriptor()).Op == TALLY_OP_ON;
    if (isRuntimeCall(I) || !Stops.isLocalBarrier(I))
      return false;
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return !Callee || maySwitch(*Callee, Depth);
  }

private:
  /// Only what leads to a return matters, which leaves out most handling of errors.
  bool maySwitch(const Function &F, unsigned Depth) {
    constexpr unsigned MaxDepth = 8, MaxBlocks = 512;
    if (!hasKnownBody(F) || Depth > MaxDepth)
      return true;
    if (auto [Known, IsNew] = Switches.try_emplace(&F, true); !IsNew)
      return Known->second;
    SmallSetVector<const BasicBlock *, 16> Returning;
    for (const BasicBlock &Block : F)
      if (isa<ReturnInst>(Block.getTerminator()))
        Returning.insert(&Block);
    for (size_t Next = 0; Next < Returning.size(); ++Next) {
      const BasicBlock *Block = Returning[Next];
      if (Next == MaxBlocks || Block->isEHPad() ||
          any_of(*Block, [&](const Instruction &I) { return maySwitch(I, Depth + 1); }))
        return true;
      Returning.insert(pred_begin(Block), pred_end(Block));
    }
    return Switches[&F] = false;
  }

  const Plan &P;
  const Barriers &Stops;
  DenseMap<const Function *, bool> Switches;
};

/// The end of a scope needs only its token.
bool needsSwitch(const Instruction &I) { return isOnStandby(I) && isa<Marker>(I); }

} // namespace

SmallVector<Instruction *, 16> placePolls(Function &F, const Plan &P, const LoopInfo &Loops,
                                          const Barriers &Stops) {
  SwitchFinder Finder(P, Stops);
  auto IsPolledAfter = [&](const Instruction &I) {
    const Loop *Around = Loops.getLoopFor(I.getParent());
    return Finder.maySwitch(I) ||
           (Around && Around->isInnermost() && !isa<Marker>(I) && Stops.isLocalBarrier(I));
  };
  auto IsPolledAtStart = [&](BasicBlock *Block) {
    const Loop *Headed = Loops.isLoopHeader(Block) ? Loops.getLoopFor(Block) : nullptr;
    return Block->isEntryBlock() || Block->isEHPad() ||
           (Headed && (!Headed->isInnermost() || Headed->hasNoExitBlocks())) ||
           any_of(predecessors(Block),
                  [&](BasicBlock *Before) { return IsPolledAfter(*Before->getTerminator()); });
  };

  // First, which blocks lead to a probe before any poll.
  DenseMap<const BasicBlock *, bool> NeedsOnEntry;
  SmallVector<BasicBlock *, 32> Work;
  for (BasicBlock &Block : F) {
    const auto First =
        find_if(Block, [&](const Instruction &I) { return needsSwitch(I) || IsPolledAfter(I); });
    if (First != Block.end() && (NeedsOnEntry[&Block] = needsSwitch(*First)))
      Work.push_back(&Block);
  }
  SmallSetVector<Instruction *, 16> Places;
  while (!Work.empty()) {
    BasicBlock *Block = Work.pop_back_val();
    if (IsPolledAtStart(Block)) {
      Places.insert(startOf(*Block));
      NeedsOnEntry[Block] = false;
      continue;
    }
    for (BasicBlock *Before : predecessors(Block))
      if (NeedsOnEntry.try_emplace(Before, true).second)
        Work.push_back(Before);
  }

  for (BasicBlock &Block : F) {
    bool Needed =
        any_of(successors(&Block), [&](BasicBlock *Next) { return NeedsOnEntry.lookup(Next); });
    for (Instruction &I : reverse(Block)) {
      if (needsSwitch(I))
        Needed = true;
      else if (Needed && IsPolledAfter(I) && std::exchange(Needed, false))
        Places.insert(I.getNextNode());
    }
  }
  return {Places.begin(), Places.end()};
}

} // namespace tally
