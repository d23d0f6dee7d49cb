// The probed version of a function calls the runtime, and the frame that it needs for that would be
// set up for the plain version too. That doubles the cost of a small function. So where the only
// poll is on entry, the probed version becomes a function of its own, to which the poll jumps.
#include "optimize/Optimize.h"

#include "plan/CallPaths.h"
#include "plan/Standby.h"

#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

namespace tally {
namespace {

/// The copy of an inline function that the linker drops would leave its probed version behind.
bool canHandOver(const Function &F) {
  auto SeesFrame = [](const Instruction &I) {
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    return Call && Call->getCalledFunction()->getName().contains("address");
  };
  return !F.isDeclarationForLinker() && !F.hasComdat() && !F.isVarArg() &&
         none_of(F.args(), std::mem_fn(&Argument::hasPassPointeeByValueCopyAttr)) &&
         none_of(instructions(F), SeesFrame);
}

/// Null unless there is just one, before anything that may not run twice.
Marker *onlyPoll(Function &F, const Plan &P) {
  auto Polls = markersIn(F);
  erase_if(Polls, [&](const Marker *Call) {
    return !readsSwitch(*Call, P) || P.descriptor(Call->descriptor()).isRecord();
  });
  if (Polls.size() != 1 || Polls[0]->getParent() != &F.front())
    return nullptr;
  const auto Before = make_range(F.front().begin(), Polls[0]->getIterator());
  return none_of(Before, std::mem_fn(&Instruction::mayHaveSideEffects)) ? Polls[0] : nullptr;
}

/// Leaves the version that this answer leads to.
void answer(Instruction &Poll, bool On) {
  Function &F = *Poll.getFunction();
  Poll.replaceAllUsesWith(ConstantInt::get(Poll.getType(), On));
  Poll.eraseFromParent();
  for (BasicBlock &Block : F)
    SimplifyInstructionsInBlock(&Block);
  removeUnreachableBlocks(F);
}

void outline(Function &F, Marker &Poll) {
  ValueToValueMapTy Copies;
  Function *Probed = CloneFunction(&F, Copies);
  Probed->setName(F.getName() + ".probed");
  Probed->setLinkage(GlobalValue::InternalLinkage);
  Probed->removeFnAttr(Attribute::AlwaysInline);
  Probed->addFnAttr(Attribute::NoInline);
  answer(*cast<Instruction>(Copies[&Poll]), true);

  hoistStaticAllocas(F.front());
  IRBuilder<> Builder(&Poll);
  guard(Builder, Builder.CreateIsNotNull(readSwitch(Builder, Poll.descriptor())),
        usuallyOff(F.getContext()));
  if (DISubprogram *Source = F.getSubprogram())
    Builder.SetCurrentDebugLocation(DILocation::get(F.getContext(), 0, 0, Source));
  Instruction *Rejoin = &*Builder.GetInsertPoint();
  CallInst *Jump = Builder.CreateCall(Probed, SmallVector<Value *>(make_pointer_range(F.args())));
  Jump->setCallingConv(F.getCallingConv());
  Jump->setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
  Jump->setTailCall();
  Builder.CreateRet(Jump->getType()->isVoidTy() ? nullptr : Jump);
  Rejoin->eraseFromParent();
  answer(Poll, false);
}

} // namespace

void outlineProbedVersions(Module &M, const Plan &P) {
  // For `by caller` and `by stack`, the jump would have to be described as a call.
  if (usesKey(P.Rules, TALLY_KEY_CALLER) || usesKey(P.Rules, TALLY_KEY_STACK) ||
      none_of(P.Rules.all(), std::mem_fn(&tally_rule::standby)))
    return;
  for (Function *F : SmallVector<Function *>(make_pointer_range(M)))
    if (Marker *Poll = onlyPoll(*F, P); Poll && canHandOver(*F))
      outline(*F, *Poll);
}

} // namespace tally
