#include "mark/AvailableExternally.h"

#include "llvm/ADT/SetVector.h"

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
void close(Globals &Reached, Graph &Next, function_ref<bool(const GlobalValue *)> Stops) {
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

DenseSet<const Function *> dropAvailableExternally(Module &M, ArrayRef<Function *> Probed) {
  Globals Copies;
  for (GlobalValue &Global : M.global_values())
    if (isInlineCopy(&Global))
      Copies.insert(&Global);
  if (Copies.empty() || Probed.empty())
    return {};

  Graph Uses, UsedBy;
  for (GlobalValue &Global : M.global_values()) {
    for (GlobalValue *Holder : usersOf(Global)) {
      Uses[Holder].push_back(&Global);
      UsedBy[&Global].push_back(Holder);
    }
  }
  auto Never = [](const GlobalValue *) { return false; };

  Globals FromCopies = Copies;
  close(FromCopies, Uses, Never);
  Globals Needed;
  for (GlobalValue &Global : M.global_values())
    if (!FromCopies.count(&Global) || !Global.isDiscardableIfUnused())
      Needed.insert(&Global);
  close(Needed, Uses, isInlineCopy);

  DenseSet<const Function *> Unmarked;
  for (Function *F : Probed)
    if (isInlineCopy(F) || !Needed.count(F))
      Unmarked.insert(F);

  Globals ToProbes(Probed.begin(), Probed.end());
  close(ToProbes, UsedBy, Never);
  for (GlobalValue *Global : Copies)
    if (ToProbes.count(Global))
      dropBody(*Global);
  return Unmarked;
}

} // namespace tally
