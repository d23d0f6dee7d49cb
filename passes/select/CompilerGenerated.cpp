#include "select/CompilerGenerated.h"

#include "select/Symbols.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/Dominators.h"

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

/// A load or store of one of the variables in which OpenMP keeps a thread's share of a loop.
bool isOpenMPAccess(const Value &V) {
  const Value *Address = getLoadStorePointerOperand(&V);
  return Address && startsWith(Address->getName(), ".omp.");
}

bool isOpenMPDecision(const Instruction &Terminator) {
  const auto *Compare = dyn_cast<ICmpInst>(Terminator.getOperand(0));
  if (Compare && isOpenMPAccess(*Compare->getOperand(0)))
    return true;
  return any_of(successors(&Terminator), [](const BasicBlock *Next) {
    const StringRef Name = Next->getName();
    return startsWith(Name, "omp.") || startsWith(Name, ".omp.") || startsWith(Name, "omp_if.") ||
           startsWith(Name, ".cancel.");
  });
}

/// The loop's body, if the function was outlined for a directive such as `parallel for` and so has
/// nothing else of the source's. The loop's test is then on the line of the call that starts it.
BasicBlock *bodyOfCombinedLoop(Function &F) {
  const auto Test =
      find_if(F, [](const BasicBlock &Block) { return roleOf(Block) == "omp.inner.for.cond"; });
  const Instruction *Start = Test == F.end() ? nullptr : referenceTo(F);
  if (!Start || !Start->getDebugLoc() || !Test->getTerminator()->getDebugLoc() ||
      !F.getName().contains("omp_outlined"))
    return nullptr;
  return Start->getDebugLoc().getLine() == Test->getTerminator()->getDebugLoc().getLine()
             ? Test->getTerminator()->getSuccessor(0)
             : nullptr;
}

} // namespace

std::vector<BasicBlock *> withoutOpenMPScheduling(Function &F, ArrayRef<BasicBlock *> Blocks) {
  SmallPtrSet<const BasicBlock *, 8> Scheduling;
  BasicBlock *Body = bodyOfCombinedLoop(F);
  const DominatorTree Dominators = Body ? DominatorTree(F) : DominatorTree();
  bool InReduction = false;
  for (const BasicBlock &Block : F) {
    const StringRef Role = roleOf(Block);
    if (startsWith(Role, ".omp.reduction."))
      InReduction = Role != ".omp.reduction.default";
    if (InReduction || (Body && !Dominators.dominates(Body, &Block)) ||
        is_contained(ArrayRef<StringRef>{"omp.inner.for.cond", "omp.inner.for.inc",
                                         "omp.body.continue", "omp.dispatch.cond",
                                         "omp.dispatch.body", "omp.dispatch.inc"},
                     Role))
      Scheduling.insert(&Block);
  }
  std::vector<BasicBlock *> Kept;
  copy_if(Blocks, std::back_inserter(Kept),
          [&](BasicBlock *Block) { return !Scheduling.contains(Block); });
  return Kept;
}

bool isOpenMPDispatchLoop(const BasicBlock &Header) {
  // Only a loop of the source has a block for `continue` to go to.
  auto IsContinue = [](const BasicBlock *Block) { return roleOf(*Block) == "omp.body.continue"; };
  return roleOf(Header) == "omp.inner.for.cond" &&
         none_of(predecessors(&Header),
                 [&](const BasicBlock *Latch) { return any_of(predecessors(Latch), IsContinue); });
}

bool isIntrinsic(const Value &V, StringRef Prefix) {
  const auto *Call = dyn_cast<CallBase>(&V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isIntrinsic() && startsWith(Callee->getName(), Prefix);
}

bool isCompilerGenerated(const Instruction &I) {
  if ((I.hasMetadataOtherThanDebugLoc() && I.hasMetadata("nosanitize")) || isSanitizerCall(I))
    return true;
  if (!isa<BranchInst, SwitchInst>(I) || I.getNumOperands() < 2)
    return isCleanupAccess(I) || isOpenMPAccess(I);
  const auto *Load = dyn_cast<LoadInst>(I.getOperand(0));
  return (Load && isCleanupAccess(*Load)) || isOpenMPDecision(I) ||
         (I.getFunction()->isPresplitCoroutine() && isCoroutineDecision(I));
}

StringRef roleOf(const BasicBlock &Block) { return Block.getName().rtrim("0123456789"); }

} // namespace tally
