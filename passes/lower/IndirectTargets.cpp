#include "lower/IndirectTargets.h"

#include "lower/ModuleDescriptor.h"
#include "plan/Marker.h"
#include "select/Symbols.h"

#include "llvm/ADT/SetVector.h"

namespace tally {
namespace {

bool hasTargetBreakdown(const tally_rule &Rule) {
  return any_of(ArrayRef<tally_breakdown>(Rule.breakdowns, Rule.breakdown_count),
                [](const tally_breakdown &By) { return By.by == TALLY_BY_TARGET; });
}

/// A local symbol in a comdat vanishes if the linker takes the group from another object.
bool mayReferTo(const GlobalValue &Global) {
  const Comdat *Group = Global.getComdat();
  return !Global.hasLocalLinkage() || !Group || Group->getSelectionKind() == Comdat::NoDeduplicate;
}

/// Whether code that does not mention the variable in this module may still read it.
bool isExported(const GlobalVariable &Variable) {
  return !startsWith(Variable.getName(), "llvm.") &&
         (!Variable.isDiscardableIfUnused() || Variable.hasSection());
}

/// Null if the operand hands no address to the program.
Instruction *placeBefore(Use &Operand) {
  auto *User = cast<Instruction>(Operand.getUser());
  if (auto *Phi = dyn_cast<PHINode>(User))
    return Phi->getIncomingBlock(Operand)->getTerminator();
  const auto *Call = dyn_cast<CallBase>(User);
  return User->isEHPad() || (Call && Call->isCallee(&Operand)) ? nullptr : User;
}

} // namespace

/// The functions that a constant is, or leads to through the module's own variables.
const IndirectTargets::Indices &IndirectTargets::reachableFrom(Constant *Start) {
  auto [Known, IsNew] = Reachable.try_emplace(Start);
  SmallSetVector<Value *, 8> Work;
  if (IsNew)
    Work.insert(Start);
  for (size_t Next = 0; Next < Work.size(); ++Next) {
    auto *Global = dyn_cast<GlobalValue>(Work[Next]);
    auto *Variable = dyn_cast<GlobalVariable>(Work[Next]);
    if (Global && Global->getValueType()->isFunctionTy()) {
      if (mayReferTo(*Global))
        Known->second.push_back(IndexOf.insert({Global, IndexOf.size()}).first->second);
    } else if (Variable ? !Variable->isDeclarationForLinker() && !isExported(*Variable)
                        : !isa<BlockAddress>(Work[Next])) {
      for (Value *Part : cast<Constant>(Work[Next])->operand_values())
        Work.insert(Part);
    }
  }
  return Known->second;
}

IndirectTargets::IndirectTargets(Module &M, Plan &P) : M(M) {
  if (none_of(P.Rules.all(), hasTargetBreakdown))
    return;
  for (GlobalVariable &Variable : M.globals())
    if (!Variable.isDeclarationForLinker() && isExported(Variable))
      append_range(Exported, reachableFrom(Variable.getInitializer()));
  for (Function &F : M) {
    if (F.isDeclarationForLinker() || F.hasFnAttribute(Attribute::Naked))
      continue;
    for (Instruction &I : instructions(F))
      for (Use &Operand : I.operands())
        if (auto *Mentioned = dyn_cast<Constant>(Operand);
            Mentioned && Mentioned->needsRelocation())
          if (Instruction *Place = placeBefore(Operand); Place && !reachableFrom(Mentioned).empty())
            Mentions[Mentioned].push_back(Place);
  }
  Symbols &Known = Symbols::get(M, P);
  for (const auto &Entry : IndexOf)
    Names.push_back(Known.of(*Entry.first).Component);
}

Function *IndirectTargets::addFiller(ArrayRef<unsigned> Wanted, GlobalVariable *Array,
                                     GlobalVariable *Done) {
  IRBuilder<> Builder(M.getContext());
  Function *Filler = beginFunction(Builder, M, "__tally.fill_targets", Builder.getVoidTy());
  Filler->addFnAttr(Attribute::Cold);
  Type *Whole = Array->getValueType();
  for (const unsigned Index : Wanted)
    Builder.CreateStore(
        Builder.CreatePointerCast(IndexOf.begin()[Index].first, Whole->getArrayElementType()),
        Builder.CreateConstGEP2_32(Whole, Array, 0, Index));
  Builder.CreateStore(Builder.getInt8(1), Done)->setAtomic(AtomicOrdering::Release);
  Builder.CreateRetVoid();
  return Filler;
}

Constant *IndirectTargets::emit() {
  IRBuilder<> Builder(M.getContext());
  PointerType *Pointer = pointerTo(Builder.getInt8Ty());
  if (Names.empty())
    return ConstantPointerNull::get(Pointer);

  // A place that is not filled yet must match no call, not even one through a null pointer.
  std::vector<Constant *> Addresses(Names.size(),
                                    ConstantExpr::getIntToPtr(Builder.getInt64(-1), Pointer));
  for (const unsigned Index : Exported)
    Addresses[Index] = ConstantExpr::getPointerCast(IndexOf.begin()[Index].first, Pointer);
  GlobalVariable *Array = addVariable(
      M, "__tally.targets", ConstantArray::get(ArrayType::get(Pointer, Names.size()), Addresses));

  for (const auto &[Mentioned, Places] : Mentions) {
    GlobalVariable *Done = addVariable(M, "__tally.targets_filled", Builder.getInt8(0));
    Function *Filler = addFiller(reachableFrom(Mentioned), Array, Done);
    for (Instruction *Place : Places) {
      hoistStaticAllocas(*Place->getParent());
      Builder.SetInsertPoint(Place);
      LoadInst *IsDone = Builder.CreateLoad(Builder.getInt8Ty(), Done);
      IsDone->setAtomic(AtomicOrdering::Acquire);
      guard(Builder, Builder.CreateIsNull(IsDone), rarely(M.getContext()));
      Builder.CreateCall(Filler);
    }
  }
  return ConstantExpr::getPointerCast(Array, Pointer);
}

} // namespace tally
