#include "mark/Spans.h"

#include "plan/Marker.h"
#include "select/CompilerGenerated.h"

#include "llvm/ADT/SetVector.h"

namespace tally {
namespace {

SmallVector<Instruction *, 2> callsOf(Function &F, StringRef Intrinsic) {
  SmallVector<Instruction *, 2> Found;
  for (Instruction &I : instructions(F))
    if (isIntrinsic(I, Intrinsic))
      Found.push_back(&I);
  return Found;
}

/// Once its state is saved, a coroutine may already be running on another thread, so the pause
/// comes before that.
void addSuspension(Span &Out, Instruction &Suspend, Anchors &Places) {
  auto *Switch = Suspend.hasOneUse() ? dyn_cast<SwitchInst>(Suspend.user_back()) : nullptr;
  if (!Switch)
    return;
  auto *Save = dyn_cast<Instruction>(Suspend.getOperand(0));
  Out.Pauses.push_back(Save ? Save : &Suspend);
  for (const auto &Case : Switch->cases())
    Out.Resumes.push_back(Places.startOfBlock(*Case.getCaseSuccessor()));
}

SmallVector<Instruction *, 2> returnsAndUnwinds(Anchors &Places) {
  SmallVector<Instruction *, 2> Found = Places.returns();
  append_range(Found, Places.unwinds());
  return Found;
}

Span functionSpan(Function &F, Anchors &Places) {
  Span Out;
  Out.Begins = {Places.entry()};
  Out.Ends = returnsAndUnwinds(Places);
  if (F.isPresplitCoroutine()) {
    // A resumed coroutine returns at coro.end, and never reaches the function's own returns.
    append_range(Out.Ends, callsOf(F, "llvm.coro.end"));
    for (Instruction *Suspend : callsOf(F, "llvm.coro.suspend"))
      addSuspension(Out, *Suspend, Places);
  }
  return Out;
}

Span callSpan(CallBase &Call, Anchors &Places, bool SharePads) {
  Span Out;
  Out.Begins = {&Call};
  Out.Ends = {Places.afterReturn(Call)};
  if (Instruction *Unwind = SharePads ? Places.onAnyUnwind(Call) : Places.onUnwind(Call))
    Out.Ends.push_back(Unwind);
  return Out;
}

SmallVector<Instruction *, 2> anchorsOn(ArrayRef<Edge> Edges, Anchors &Places) {
  SmallSetVector<Instruction *, 2> Distinct;
  for (const Edge Way : Edges)
    Distinct.insert(Places.onEdge(Way));
  return Distinct.takeVector();
}

Span loopSpan(const LoopExtent &Extent, Anchors &Places) {
  Span Out;
  Places.seeAllExceptions();
  Out.Begins = anchorsOn(Extent.Entries, Places);
  Out.Ends = anchorsOn(Extent.Exits, Places);
  for (Instruction *End : Extent.Ends) {
    CallInst *Tail = End->getParent()->getTerminatingMustTailCall();
    Out.Ends.push_back(Tail ? Tail : End);
  }
  for (CallInst *Call : Extent.Calls) {
    if (isIntrinsic(*Call, "llvm.coro.suspend"))
      addSuspension(Out, *Call, Places);
    else if (Instruction *Unwind = Places.onUnwind(*Call))
      Out.Ends.push_back(Unwind);
  }
  return Out;
}

} // namespace

Span spanOf(const Choice &Chosen, Function &F, Anchors &Places, bool SharePads) {
  if (Chosen.Extent)
    return loopSpan(*Chosen.Extent, Places);
  if (Chosen.At.At)
    return callSpan(*cast<CallBase>(Chosen.At.At), Places, SharePads);
  return functionSpan(F, Places);
}

SmallVector<Instruction *, 2> exitsOf(Function &F, Anchors &Places) {
  return F.isPresplitCoroutine() ? callsOf(F, "llvm.coro.free") : returnsAndUnwinds(Places);
}

} // namespace tally
