// Once calls are inlined, a function may hold dozens of probes that are on standby. To test each
// one's switch would cost more than the small functions that they came from, and would keep loops
// from being vectorised. So the body gets two versions:
//
//   - the plain one has none of those probes, and is optimised as the program's own code;
//   - the probed one has them all, each behind its own switch.
//
// Control starts in the plain version, which *polls*: it reads a *flag* that says whether any of
// its probes is on, and if so goes on at the same place in the probed one. Polls.cpp says where.
//
// Control never goes back before the function returns. So no timer is open in the plain version,
// which needs no code to end one, and keeps its tail calls.
#include "optimize/Optimize.h"

#include "optimize/Polls.h"
#include "plan/Standby.h"

#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

namespace tally {
namespace {

using Calls = SmallVector<CallInst *, 16>;

Calls callsOnStandby(Function &F) {
  Calls Found;
  for (Instruction &I : instructions(F))
    if (isOnStandby(I))
      Found.push_back(cast<CallInst>(&I));
  return Found;
}

/// A computed goto or a longjmp could lead back into the plain version. The rest cannot be copied,
/// or cannot be merged with its copy.
bool canHaveTwoVersions(Function &F) {
  auto Prevents = [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const auto *Slot = dyn_cast<AllocaInst>(&I);
    return I.getType()->isTokenTy() || isa<CallBrInst>(I) || (Slot && !Slot->isStaticAlloca()) ||
           (Call && (Call->cannotDuplicate() || Call->isConvergent()));
  };
  return !F.callsFunctionThatReturnsTwice() && none_of(instructions(F), Prevents) &&
         none_of(F, [](const BasicBlock &Block) { return Block.hasAddressTaken(); });
}

/// Where each probe would have a poll to itself, it may as well test its own switch.
bool gainsFromVersions(const Calls &Waiting, size_t Polls, const LoopInfo &Loops) {
  return Waiting.size() > Polls || any_of(Waiting, [&](const CallInst *Call) {
           return !isa<Marker>(Call) || Loops.getLoopFor(Call->getParent());
         });
}

SmallVector<Use *, 8> usesNotDominated(Instruction &I, const DominatorTree &Dominators) {
  SmallVector<Use *, 8> Found;
  for (Use &Mention : I.uses())
    if (!Dominators.dominates(&I, Mention))
      Found.push_back(&Mention);
  return Found;
}

/// A field's address costs the plain version nothing, unless it must be kept for the probed one.
void recomputeAddresses(ArrayRef<BasicBlock *> Probed, const DominatorTree &Dominators) {
  SmallVector<GetElementPtrInst *, 32> Addresses;
  for (BasicBlock *Block : Probed)
    for (Instruction &I : *Block)
      if (auto *Address = dyn_cast<GetElementPtrInst>(&I);
          Address && Address->hasAllConstantIndices())
        Addresses.push_back(Address);
  for (GetElementPtrInst *Address : reverse(Addresses)) {
    SmallDenseMap<Instruction *, Instruction *> CopyBefore;
    for (Use *Mention : usesNotDominated(*Address, Dominators)) {
      auto *Place = cast<Instruction>(Mention->getUser());
      if (auto *Phi = dyn_cast<PHINode>(Place))
        Place = Phi->getIncomingBlock(*Mention)->getTerminator();
      Instruction *&Copy = CopyBefore[Place];
      Mention->set(Copy ? Copy : Copy = IRBuilder<>(Place).Insert(Address->clone()));
    }
  }
}

/// A value that the probed version uses may have been computed before control came over.
void mergeValues(ArrayRef<BasicBlock *> Plain, const ValueToValueMapTy &Copies,
                 const DominatorTree &Dominators) {
  SSAUpdater Merger;
  for (BasicBlock *Block : Plain) {
    for (Instruction &I : *Block) {
      auto *Copy = cast_or_null<Instruction>(Copies.lookup(&I));
      if (!Copy)
        continue;
      const auto Unserved = usesNotDominated(*Copy, Dominators);
      if (Unserved.empty())
        continue;
      Merger.Initialize(I.getType(), I.getName());
      Merger.AddAvailableValue(Block, &I);
      Merger.AddAvailableValue(Copy->getParent(), Copy);
      for (Use *Mention : Unserved)
        Merger.RewriteUse(*Mention);
    }
  }
}

void addProbedVersion(Function &F, Plan &P, const Calls &Waiting, ArrayRef<Instruction *> Polls) {
  // The allocas stay in a block that both versions share.
  F.front().splitBasicBlock(startOf(F.front()));
  SmallVector<BasicBlock *, 16> AfterPolls;
  for (Instruction *Place : Polls)
    AfterPolls.push_back(Place->getParent()->splitBasicBlock(Place));

  const SmallVector<BasicBlock *, 64> Plain(make_pointer_range(drop_begin(F)));
  SmallVector<BasicBlock *, 64> Probed;
  ValueToValueMapTy Copies;
  for (BasicBlock *Block : Plain)
    Copies[Block] = Probed.emplace_back(CloneBasicBlock(Block, Copies, ".probed", &F));
  remapInstructionsInBlocks(Probed, Copies);

  const DescriptorId Flag = flagFor(Waiting, P);
  for (BasicBlock *Next : AfterPolls) {
    Instruction *Jump = Next->getSinglePredecessor()->getTerminator();
    IRBuilder<> Builder(Jump);
    Builder.CreateCondBr(Builder.CreateIsNotNull(readSwitch(Builder, Flag)),
                         cast<BasicBlock>(Copies[Next]), Next, usuallyOff(F.getContext()));
    Jump->eraseFromParent();
  }
  const DominatorTree Dominators(F);
  recomputeAddresses(Probed, Dominators);
  mergeValues(Plain, Copies, Dominators);

  for (CallInst *Call : Waiting) {
    if (!Call->use_empty())
      Call->replaceAllUsesWith(Constant::getNullValue(Call->getType()));
    Call->eraseFromParent();
  }
  for (BasicBlock *Block : Plain)
    SimplifyInstructionsInBlock(Block);
  removeUnreachableBlocks(F);
}

/// Puts the call behind a test of its switch, or of its token.
void addTest(CallInst &Call, Plan &P) {
  auto *Update = dyn_cast<Marker>(&Call);
  takeOffStandby(Call);
  if (Update && readsSwitch(*Update, P))
    return Call.setOnlyAccessesInaccessibleMemory();

  IRBuilder<> Builder(&Call);
  Value *Tested = Update ? readSwitch(Builder, switchOf(P.descriptor(Update->descriptor()), P))
                         : Call.getArgOperand(0);
  BasicBlock *Head = Call.getParent();
  guard(Builder, Builder.CreateIsNotNull(Tested));
  BasicBlock *Rest = Call.getParent();
  Call.moveBefore(*Builder.GetInsertBlock(), Builder.GetInsertPoint());
  if (Call.use_empty())
    return;
  PHINode *Token = IRBuilder<>(&Rest->front()).CreatePHI(Call.getType(), 2);
  Call.replaceAllUsesWith(Token);
  Token->addIncoming(&Call, Call.getParent());
  Token->addIncoming(Builder.getInt64(0), Head);
}

} // namespace

bool addVersions(Function &F, Plan &P, const Barriers &Stops) {
  const Calls Waiting = callsOnStandby(F);
  if (Waiting.empty())
    return false;
  hoistStaticAllocas(F.front());
  if (mayOptimize(F, P) && canHaveTwoVersions(F)) {
    for (BasicBlock &Block : F)
      if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator()))
        SplitCriticalEdge(Invoke, 0);
    const DominatorTree Dominators(F);
    const LoopInfo Loops(Dominators);
    const auto Polls = placePolls(F, P, Loops, Stops);
    if (gainsFromVersions(Waiting, Polls.size(), Loops))
      addProbedVersion(F, P, Waiting, Polls);
  }
  // From the end, so that each split moves few instructions.
  const Calls Left = callsOnStandby(F);
  for (CallInst *Call : reverse(Left))
    addTest(*Call, P);
  return true;
}

} // namespace tally
