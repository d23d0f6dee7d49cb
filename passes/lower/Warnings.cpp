#include "lower/Warnings.h"

#include "plan/Diagnostics.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

namespace tally {
namespace {

bool isRealCall(const Instruction &I) { return isa<CallBase>(I) && !isa<IntrinsicInst>(I); }

bool awaitsPragma(const Loop *Cycle) {
  return hasVectorizeTransformation(Cycle) == TM_ForcedByUser ||
         hasDistributeTransformation(Cycle) == TM_ForcedByUser ||
         hasUnrollTransformation(Cycle) == TM_ForcedByUser ||
         hasUnrollAndJamTransformation(Cycle) == TM_ForcedByUser;
}

} // namespace

bool mayHinderLoops(Function &F) { return any_of(instructions(F), isRealCall); }

void avoidWarnings(Function &F) {
  F.removeFnAttr("warn-stack-size");
  if (none_of(F,
              [](BasicBlock &B) { return B.getTerminator()->getMetadata(LLVMContext::MD_loop); }))
    return;
  const DominatorTree Dominators(F);
  const LoopInfo Loops(Dominators);
  for (Loop *Cycle : Loops.getLoopsInPreorder()) {
    if (!awaitsPragma(Cycle) ||
        none_of(Cycle->blocks(), [](BasicBlock *Block) { return any_of(*Block, isRealCall); }))
      continue;
    remarkMissed(*Cycle->getHeader(), Cycle->getStartLoc(), [] {
      return "this loop's pragma is not applied, since the loop is instrumented";
    });
    Cycle->setLoopID(
        makePostTransformationMetadata(F.getContext(), Cycle->getLoopID(),
                                       {"llvm.loop.vectorize.", "llvm.loop.interleave.",
                                        "llvm.loop.distribute.", "llvm.loop.unroll"},
                                       {}));
  }
}

void allowProfileMismatch() {
  if (cl::Option *Quiet = cl::getRegisteredOptions().lookup("no-pgo-warn-mismatch"))
    static_cast<cl::opt<bool> *>(Quiet)->setValue(true);
}

} // namespace tally
