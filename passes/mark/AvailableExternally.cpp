#include "mark/AvailableExternally.h"

#include "mark/Purity.h"
#include "select/Select.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace tally {
namespace {

using Globals = SetVector<GlobalValue *>;
using Graph = DenseMap<GlobalValue *, SmallVector<GlobalValue *, 4>>;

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
  // A cross compiler's headers are in a folder such as /usr/arm-linux-gnueabihf/include.
  static const Regex IsSystemHeader("(/usr|-linux-(gnu|musl)[a-z]*)/include/");
  return IsSystemHeader.match((Source->getDirectory() + "/" + Source->getFilename()).str());
}

/// Whether the function is a member of libstdc++'s strings, allocators or streams for plain
/// characters. No program may instantiate those itself, so their definition has no probes.
bool isCompiledIntoLibstdcxx(const GlobalValue *Global) {
  static const Regex Members("^_ZN[KRO]*(S[dios]|SaI[cw]E|St(7__cxx11)?[0-9]+basic_[a-z]+"
                             "I[cw]St11char_traitsI[cw]E(SaI[cw]E)?E)");
  return isa<Function>(Global) && Members.match(Global->getName());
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

Globals leadingTo(ArrayRef<Function *> Targets, Module &M) {
  Graph UsedBy;
  for (GlobalValue &Global : M.global_values())
    append_range(UsedBy[&Global], usersOf(Global));
  Globals Found(Targets.begin(), Targets.end());
  close(Found, UsedBy, [](const GlobalValue *) { return false; });
  return Found;
}

/// The library has its own code for the inline functions that it calls, with no probes. This gives
/// the copies in `Work` the same: private clones of those that lead to a probe.
void callUncountedClones(SmallVector<Function *, 16> Work, const Globals &ToProbes) {
  DenseMap<Function *, Function *> Clones;
  while (!Work.empty()) {
    for (Instruction &I : instructions(*Work.pop_back_val())) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call)
        continue;
      // The program may count its own operator new, so LLVM must keep the library's calls of it.
      Call->removeFnAttr(Attribute::Builtin);
      Function *Callee = Call->getCalledFunction();
      if (!Callee || !Callee->isDiscardableIfUnused() || isInlineCopy(Callee) ||
          !ToProbes.contains(Callee))
        continue;
      Function *&Clone = Clones[Callee];
      if (!Clone) {
        ValueToValueMapTy Values;
        Clone = CloneFunction(Callee, Values);
        Clone->setName(Callee->getName() + ".uncounted");
        Clone->setLinkage(GlobalValue::InternalLinkage);
        Clone->addFnAttr(InstrumentedAttribute);
        Work.push_back(Clone);
      }
      Call->setCalledFunction(Clone);
    }
  }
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
  // The library would call a counted instance of one of its member templates in place of its own,
  // but only where the optimiser has left both that instance and the call of the library.
  for (Function *F : Probed)
    if (F->hasLinkOnceODRLinkage() && isCompiledIntoLibstdcxx(F))
      F->setVisibility(GlobalValue::HiddenVisibility);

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

  Graph Uses;
  for (GlobalValue &Global : M.global_values())
    for (GlobalValue *Holder : usersOf(Global))
      Uses[Holder].push_back(&Global);

  Globals FromCopies = Droppable;
  close(FromCopies, Uses, [](const GlobalValue *) { return false; });
  Globals Needed;
  for (GlobalValue &Global : M.global_values())
    if (!FromCopies.count(&Global) || !Global.isDiscardableIfUnused())
      Needed.insert(&Global);
  close(Needed, Uses, [&](GlobalValue *Global) { return Droppable.contains(Global); });
  for (Function *F : Probed)
    if (Droppable.contains(F) || !Needed.contains(F))
      Unused.insert(F);

  Globals ToProbes = leadingTo(Probed, M);
  SmallVector<Function *, 16> Uncounted;
  for (GlobalValue *Global : Droppable)
    if (ToProbes.contains(Global) && isCompiledIntoLibstdcxx(Global))
      Uncounted.push_back(cast<Function>(Global));
  if (!Uncounted.empty()) {
    callUncountedClones(Uncounted, ToProbes);
    SetVector<Function *> StillProbed(Probed.begin(), Probed.end());
    StillProbed.remove_if(
        [&](Function *F) { return Droppable.contains(F) && isCompiledIntoLibstdcxx(F); });
    ToProbes = leadingTo(StillProbed.getArrayRef(), M);
  }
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
