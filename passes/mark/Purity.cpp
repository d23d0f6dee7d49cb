#include "mark/Purity.h"

#include "select/Points.h"

namespace tally {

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

} // namespace tally
