#include "mark/AvailableExternally.h"

#include "mark/Purity.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace tally {
namespace {

using Globals = SetVector<GlobalValue *>;
using Graph = DenseMap<GlobalValue *, SmallVector<GlobalValue *, 4>>;

/// An always_inline copy is inlined at every level, so it is the function's real body.
bool isInlineCopy(const GlobalValue *Global) {
  const auto *F = dyn_cast<Function>(Global);
  return Global->hasAvailableExternallyLinkage() &&
         !(F && F->hasFnAttribute(Attribute::AlwaysInline));
}

/// Whether a library of the system is sure to hold the function's real definition.
bool isInSystemLibrary(const Function &F, const TargetLibraryInfo &Library) {
  // The C++ library instantiates its templates for char and wchar_t, and leaves the rest to users.
  static const Regex IsStandard("^_ZN?[KRO]*(S[abdiost]|9__gnu_cxx)");
  static const Regex IsForCharacters("^_ZN?[KRO]*S[dios]|I[cw]");
  if (IsStandard.match(F.getName()))
    return IsForCharacters.match(F.getName());
  const DISubprogram *Source = F.getSubprogram();
  if (!Source)
    return isLibraryDeclaration(F, Library);
  return (Source->getDirectory() + "/" + Source->getFilename()).str().find("/usr/include/") !=
         std::string::npos;
}

/// The functions and variables whose definitions mention a global.
Globals usersOf(GlobalValue &Global) {
  Globals Found;
  SetVector<User *> Work(Global.user_begin(), Global.user_end());
  for (size_t Next = 0; Next < Work.size(); ++Next) {
    User *Use = Work[Next];
    if (auto *I = dyn_cast<Instruction>(Use))
      Found.insert(I->getFunction());
    else if (auto *Holder = dyn_cast<GlobalValue>(Use))
      Found.insert(Holder);
    else
      Work.insert(Use->user_begin(), Use->user_end());
  }
  return Found;
}

/// Adds all that the graph leads to, but goes no further from a node that `Stops` accepts.
void close(Globals &Reached, Graph &Next, function_ref<bool(GlobalValue *)> Stops) {
  for (size_t Index = 0; Index < Reached.size(); ++Index)
    if (!Stops(Reached[Index]))
      for (GlobalValue *Further : Next[Reached[Index]])
        Reached.insert(Further);
}

void dropBody(GlobalValue &Global) {
  if (auto *F = dyn_cast<Function>(&Global)) {
    F->deleteBody();
  } else if (auto *Variable = dyn_cast<GlobalVariable>(&Global)) {
    Variable->setInitializer(nullptr);
    Variable->setLinkage(GlobalValue::ExternalLinkage);
  }
}

} // namespace

void InlineCopies::dropLibraryCopies(Module &M, ArrayRef<Function *> Probed,
                                     const TargetLibraryInfo &Library) {
  if (Probed.empty())
    return;
  Globals Droppable;
  for (GlobalValue &Global : M.global_values()) {
    if (!isInlineCopy(&Global))
      continue;
    if (auto *F = dyn_cast<Function>(&Global); F && !isInSystemLibrary(*F, Library))
      Others.push_back(F);
    else
      Droppable.insert(&Global);
  }
  if (Droppable.empty() && Others.empty())
    return;

  Graph Uses, UsedBy;
  for (GlobalValue &Global : M.global_values()) {
    for (GlobalValue *Holder : usersOf(Global)) {
      Uses[Holder].push_back(&Global);
      UsedBy[&Global].push_back(Holder);
    }
  }
  auto Never = [](const GlobalValue *) { return false; };

  Globals FromCopies = Droppable;
  close(FromCopies, Uses, Never);
  Globals Needed;
  for (GlobalValue &Global : M.global_values())
    if (!FromCopies.count(&Global) || !Global.isDiscardableIfUnused())
      Needed.insert(&Global);
  close(Needed, Uses, [&](GlobalValue *Global) { return Droppable.contains(Global); });
  for (Function *F : Probed)
    if (Droppable.contains(F) || !Needed.contains(F))
      Unused.insert(F);

  Globals ToProbes(Probed.begin(), Probed.end());
  close(ToProbes, UsedBy, Never);
  for (GlobalValue *Global : Droppable)
    if (ToProbes.contains(Global))
      dropBody(*Global);
  for (Function *F : Others)
    if (ToProbes.contains(F) && !Needed.contains(F))
      dropBody(*F);
  erase_if(Others, [&](Function *F) { return !ToProbes.contains(F) || F->isDeclaration(); });
}

void InlineCopies::internalizeOthers() {
  for (Function *F : Others) {
    // The function's address must stay that of its real definition. That keeps a copy too, in
    // case LLVM resolves a call through the address and inlines it.
    if (F->hasAddressTaken()) {
      ValueToValueMapTy Clones;
      Function *External = CloneFunction(F, Clones);
      External->takeName(F);
      F->setName(External->getName() + ".inline");
      F->replaceUsesWithIf(External, [](Use &Mention) {
        const auto *Call = dyn_cast<CallBase>(Mention.getUser());
        return Call ? !Call->isCallee(&Mention) : !isa<BlockAddress>(Mention.getUser());
      });
    }
    F->setLinkage(GlobalValue::InternalLinkage);
  }
}

} // namespace tally
