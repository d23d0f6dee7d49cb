#include "select/CompilerGenerated.h"

#include "llvm/IR/CFG.h"

namespace tally {
namespace {

bool isSanitizerCall(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && startsWith(Callee->getName(), "__ubsan_handle_");
}

bool followsCall(const Instruction &I) {
  if (const Instruction *Previous = I.getPrevNode())
    return isa<CallInst>(Previous) && !isa<DbgInfoIntrinsic>(Previous);
  // After a destructor that may throw, or a loop or a test that runs destructors.
  return any_of(predecessors(I.getParent()), [](const BasicBlock *Before) {
    return any_of(*Before, [](const Instruction &Other) { return isa<CallBase>(Other); });
  });
}

/// The variable in which clang notes where to go after a cleanup. Where values have no names, it is
/// known by its use: only constants are stored in it, and it is switched on just after a cleanup.
bool isCleanupSlot(const Value &Address) {
  const auto *Slot = dyn_cast<AllocaInst>(&Address);
  if (!Slot || !Slot->getAllocatedType()->isIntegerTy(32))
    return false;
  if (Slot->hasName())
    return startsWith(Slot->getName(), "cleanup.dest.slot");
  return all_of(Slot->users(), [](const User *Use) {
    if (const auto *Store = dyn_cast<StoreInst>(Use))
      return isa<ConstantInt>(Store->getValueOperand());
    const auto *Load = dyn_cast<LoadInst>(Use);
    return Load && !Load->hasMetadata(LLVMContext::MD_tbaa) && Load->hasOneUse() &&
           isa<SwitchInst>(Load->user_back()) && followsCall(*Load);
  });
}

bool isCleanupAccess(const Instruction &I) {
  const Value *Address = getLoadStorePointerOperand(&I);
  const auto *Slot = dyn_cast_or_null<AllocaInst>(Address);
  if (!Slot)
    return false;
  // A bool in the source takes a byte. Single bits are flags of conditional cleanups, or a result.
  if (Slot->getAllocatedType()->isIntegerTy(1))
    return any_of(Slot->users(), [](const User *Use) {
      return isa<LoadInst>(Use) && Use->hasOneUse() && isa<BranchInst>(Use->user_back());
    });
  return isCleanupSlot(*Slot);
}

bool startsSuspension(const BasicBlock *Block) {
  return any_of(*Block, [](const Instruction &I) { return isIntrinsic(I, "llvm.coro.save"); });
}

bool isCoroutineDecision(const Instruction &Terminator) {
  const Value *Condition = Terminator.getOperand(0);
  if (const auto *Compare = dyn_cast<ICmpInst>(Condition))
    Condition = Compare->getOperand(0);
  // In a coroutine clang has already turned the cleanup slot into phis.
  if (isa<SwitchInst>(Terminator) && isa<PHINode, Constant>(Condition))
    return Condition->hasName() ? startsWith(Condition->getName(), "cleanup.dest")
                                : Condition->getType()->isIntegerTy(32);
  if (isIntrinsic(*Condition, "llvm.coro."))
    return true;
  // The test of await_ready, or of what await_suspend returned.
  return any_of(successors(&Terminator), [](const BasicBlock *Next) {
    return startsSuspension(Next) || isIntrinsic(Next->front(), "llvm.coro.suspend");
  });
}

} // namespace

bool isIntrinsic(const Value &V, StringRef Prefix) {
  const auto *Call = dyn_cast<CallBase>(&V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isIntrinsic() && startsWith(Callee->getName(), Prefix);
}

bool isCompilerGenerated(const Instruction &I) {
  if ((I.hasMetadataOtherThanDebugLoc() && I.hasMetadata("nosanitize")) || isSanitizerCall(I))
    return true;
  if (!isa<BranchInst, SwitchInst>(I) || I.getNumOperands() < 2)
    return isCleanupAccess(I);
  const auto *Load = dyn_cast<LoadInst>(I.getOperand(0));
  return (Load && isCleanupAccess(*Load)) ||
         (I.getFunction()->isPresplitCoroutine() && isCoroutineDecision(I));
}

StringRef roleOf(const BasicBlock &Block) { return Block.getName().rtrim("0123456789"); }

} // namespace tally
