#include "mark/Purity.h"

#include "plan/Marker.h"
#include "select/Points.h"

namespace tally {

constexpr StringLiteral WasPureAttribute = "tally-was-pure";

void forgetPurity(Module &M, function_ref<bool(const Function &)> Applies) {
  for (Function &F : M) {
    if (Applies(F))
      for (const Attribute::AttrKind Kind : purityAttributes())
        F.removeFnAttr(Kind);

    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || Call->isInlineAsm() || !Call->getAttributes().hasFnAttrs())
        continue;
      const auto *Callee = dyn_cast_or_null<Function>(directCallee(*Call));
      if (!Callee || Applies(*Callee))
        for (const Attribute::AttrKind Kind : purityAttributes())
          Call->removeFnAttr(Kind);
    }
  }
}

void notePureDeclarations(Module &M, function_ref<bool(const Function &)> Applies) {
  for (Function &F : M)
    if (F.isDeclaration() && F.onlyReadsMemory() && Applies(F))
      F.addFnAttr(WasPureAttribute);
}

bool weakenUnusedPureCalls(Module &M) {
  bool Changed = false;
  for (Function &F : M) {
    if (!F.hasFnAttribute(WasPureAttribute))
      continue;
    Changed = true;
    F.removeFnAttr(WasPureAttribute);
    const SmallVector<User *, 4> Users(F.users());
    auto IsUnusedCall = [&](const User *Mention) {
      const auto *Call = dyn_cast<CallInst>(Mention);
      return Call && Call->getCalledOperand() == &F && Call->use_empty();
    };
    if (Users.empty() || !F.isDeclaration() || !all_of(Users, IsUnusedCall))
      continue;
    F.setLinkage(GlobalValue::ExternalWeakLinkage);
    F.setDSOLocal(F.isImplicitDSOLocal());
    for (User *Mention : Users) {
      auto *Call = cast<CallInst>(Mention);
      hoistStaticAllocas(*Call->getParent());
      IRBuilder<> Builder(Call);
      guard(Builder, Builder.CreateIsNotNull(&F));
      Call->moveBefore(*Builder.GetInsertBlock(), Builder.GetInsertPoint());
    }
  }
  return Changed;
}

bool isLibraryDeclaration(const Function &F, const TargetLibraryInfo &Library) {
  LibFunc Known;
  return F.isDeclarationForLinker() &&
         (F.isIntrinsic() || startsWith(F.getName(), "__") || Library.getLibFunc(F, Known));
}

void forgetBuiltin(Function &F, const TargetLibraryInfo &Library) {
  LibFunc Known;
  if (Library.getLibFunc(F, Known))
    F.addFnAttr(Attribute::NoBuiltin);
}

bool restoreBuiltins(Module &M) {
  bool Changed = false;
  auto Restore = [&](auto &Holder) {
    const AttributeSet Given = Holder.getAttributes().getFnAttrs();
    for (const Attribute Each : Given) {
      if (!Each.isStringAttribute() || !startsWith(Each.getKindAsString(), "no-builtin-") ||
          Each.getValueAsString() != TALLY_KEPT_BUILTIN)
        continue;
      Holder.setAttributes(
          Holder.getAttributes().removeFnAttribute(M.getContext(), Each.getKindAsString()));
      Changed = true;
    }
  };
  for (Function &F : M) {
    Restore(F);
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        Restore(*Call);
  }
  return Changed;
}

} // namespace tally
