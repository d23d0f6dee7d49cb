// `call:` and `icall:`.
#include "select/Api.h"
#include "select/CompilerGenerated.h"
#include "select/LibraryNames.h"
#include "select/Points.h"

namespace tally {
namespace {

/// The function that the source calls at an instruction, or null.
const Symbol *sourceCallee(const Search &S, const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || isa<IntrinsicInst>(Call)) {
    const std::string Name = loweredFunction(I);
    // The optimiser also makes these out of other code.
    const bool IsDoubtful = S.When != Phase::Source && (!Call || isIntrinsic(I, "llvm.abs."));
    if (Name.empty() || IsDoubtful)
      return nullptr;
    return &S.Names.named(Name == "labs" && S.Names.writtenAt(I).contains("llabs") ? "llabs"
                                                                                   : Name);
  }
  const GlobalValue *Callee = directCallee(*Call);
  if (!Callee || isTallyFunction(*Callee) || startsWith(Callee->getName(), "llvm."))
    return nullptr;
  // One symbol may stand for several functions of the source: `fopen64` for itself and `fopen`,
  // and `__longjmp_chk` for each kind of longjmp.
  const Symbol &Target = S.Names.of(*Callee);
  if (Target.Linked && S.Names.writtenAt(I) == Target.Linked->Mangled)
    return Target.Linked;
  if (Callee->getName() == "__longjmp_chk" &&
      is_contained(ArrayRef<StringRef>{"siglongjmp", "_longjmp"}, S.Names.writtenAt(I)))
    return &S.Names.named(S.Names.writtenAt(I));
  return &Target;
}

} // namespace

GlobalValue *directCallee(const CallBase &Call) {
  auto *Callee = dyn_cast<GlobalValue>(Call.getCalledOperand()->stripPointerCasts());
  return isa_and_nonnull<GlobalVariable>(Callee) ? nullptr : Callee;
}

void findCalls(const Search &S) {
  const Symbol &Caller = S.Names.of(S.F);
  StringMap<unsigned> Ordinals;
  for (BasicBlock *Block : S.Blocks) {
    for (Instruction &I : *Block) {
      const Symbol *Target = sourceCallee(S, I);
      if (!Target || isCompilerGenerated(I) || Caller.delegatesTo(*Target))
        continue;
      // Running a part of a function is no call of it. Without ifuncs, though, a call of a
      // multiversioned function goes through its resolver.
      const bool Hidden =
          Target->isPart() && Target->Linked && !endsWith(Target->Linked->Mangled, ".resolver");
      Site &Added =
          S.add(TALLY_POINT_CALL, ++Ordinals[(Hidden ? Target->Linked : Target)->Full], &I);
      Added.Subject = Target;
      Added.Hidden = Hidden;
    }
  }
}

void findIndirectCalls(const Search &S) {
  unsigned Ordinal = 0;
  for (BasicBlock *Block : S.Blocks)
    for (Instruction &I : *Block)
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && !Call->isInlineAsm() && !directCallee(*Call) && !isCompilerGenerated(I))
        S.add(TALLY_POINT_ICALL, ++Ordinal, Call);
}

} // namespace tally
