#include "optimize/Barriers.h"

#include "plan/Standby.h"

#include "llvm/Analysis/CFG.h"

namespace tally {
namespace {

/// Bounds the work of judging one call.
constexpr unsigned MaxDepth = 4, MaxBlocks = 64;

/// Such as memcmp or sqrt. The attributes alone would not do: clang gives them to any `pure`
/// function, which may still abort.
bool isSimpleLibraryCall(const CallBase &Call, const TargetLibraryInfo &Library) {
  const Function *Callee = Call.getCalledFunction();
  LibFunc Known;
  return Callee && Callee->isDeclaration() && Call.doesNotThrow() &&
         Call.hasFnAttr(Attribute::WillReturn) && Library.getLibFunc(*Callee, Known) &&
         (Call.onlyReadsMemory() || Call.onlyAccessesArgMemory() ||
          Call.getType()->isFloatingPointTy());
}

} // namespace

bool hasKnownBody(const Function &F) {
  return !F.isDeclaration() && !F.isInterposable() && (F.isDSOLocal() || F.hasLinkOnceODRLinkage());
}

bool Barriers::isLocalBarrier(const Instruction &I) const {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || I.isVolatile())
    return I.isVolatile() || I.isAtomic();
  if (isOnStandby(I))
    return false;
  if (const auto *Mark = dyn_cast<Marker>(Call))
    return Mark->isFence();
  if (isa<IntrinsicInst>(Call))
    return !Call->hasFnAttr(Attribute::WillReturn) || !Call->doesNotThrow();
  return !isSimpleLibraryCall(*Call, Library);
}

bool Barriers::isBarrier(const Instruction &I, unsigned Depth) {
  if (!isLocalBarrier(I))
    return false;
  const auto *Call = dyn_cast<CallInst>(&I);
  const Function *Callee = Call && !Call->isMustTailCall() ? Call->getCalledFunction() : nullptr;
  return !Callee || !isBarrierFree(*Callee, Depth);
}

bool Barriers::isBarrierFree(const Function &F, unsigned Depth) {
  if (!hasKnownBody(F) || Depth > MaxDepth)
    return false;
  // The cache says no while the function is examined, so a recursive one counts as a barrier.
  if (auto [Known, IsNew] = BarrierFree.try_emplace(&F, false); !IsNew)
    return Known->second;
  if (hasNItemsOrMore(F, MaxBlocks))
    return false;

  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>, 2> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  const bool Result = BackEdges.empty() && none_of(instructions(F), [&](const Instruction &I) {
                        return isBarrier(I, Depth + 1);
                      });
  return BarrierFree[&F] = Result;
}

} // namespace tally
