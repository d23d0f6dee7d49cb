#include "select/Variables.h"

#include "select/Mistakes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/BinaryFormat/Dwarf.h"

namespace tally {
namespace {

/// Adds the arguments that the prologue stores in a struct, or in a temporary that it copies there.
void findPieces(Function &F, Variable &Parameter) {
  SmallPtrSet<const Value *, 2> Homes{Parameter.Address};
  for (const Instruction &I : F.getEntryBlock())
    if (const auto *Copy = dyn_cast<MemCpyInst>(&I); Copy && Copy->getDest() == Parameter.Address) {
      // A later assignment of the struct has a line.
      if (!Copy->getDebugLoc())
        Homes.insert(Copy->getSource());
      break;
    }
  for (Argument &Passed : F.args()) {
    SmallVector<User *, 2> Users(Passed.users());
    if (Users.size() == 1 && isa<CastInst>(Users[0]))
      Users.assign(Users[0]->user_begin(), Users[0]->user_end());
    for (User *Use : Users) {
      auto *Store = dyn_cast<StoreInst>(Use);
      int64_t Offset = 0;
      if (Store && Homes.contains(GetPointerBaseWithConstantOffset(
                       Store->getPointerOperand(), Offset, F.getParent()->getDataLayout())))
        Parameter.Pieces.push_back({Passed.getArgNo(), uint64_t(Offset)});
    }
  }
}

void findArguments(Function &F, Variable &Parameter, Value *Location) {
  const bool IsRecord = asRecord(Parameter.type());
  if (IsRecord && isa<AllocaInst>(Location) && !Parameter.Indirect) {
    findPieces(F, Parameter);
  } else if (const Argument *Passed = argumentIn(Location); Passed && !asArray(Parameter.type())) {
    Parameter.Pieces.push_back({Passed->getArgNo(), 0});
    Parameter.PassedByAddress = IsRecord;
  }
}

} // namespace

bool hasVariableInfo(const Function &F) {
  const DISubprogram *Source = F.getSubprogram();
  return Source && Source->getUnit() &&
         Source->getUnit()->getEmissionKind() == DICompileUnit::FullDebug;
}

Argument *argumentIn(Value *Location) {
  if (!isa_and_nonnull<AllocaInst>(Location))
    return dyn_cast_or_null<Argument>(Location);
  Argument *Found = nullptr;
  StoreInst *First = nullptr;
  for (User *Use : Location->users()) {
    auto *Store = dyn_cast<StoreInst>(Use);
    if (!Store || Store->getPointerOperand() != Location || !Store->getParent()->isEntryBlock() ||
        (First && First->comesBefore(Store)))
      continue;
    First = Store;
    Value *Stored = Store->getValueOperand();
    Found =
        dyn_cast<Argument>(isa<CastInst>(Stored) ? cast<CastInst>(Stored)->getOperand(0) : Stored);
  }
  return Found;
}

bool isLifetimeUse(const User *Use) {
  if (isa<BitCastInst>(Use))
    return all_of(Use->users(), isLifetimeUse);
  return isa<Instruction>(Use) && cast<Instruction>(Use)->isLifetimeStartOrEnd();
}

FunctionVariables::FunctionVariables(Function &F) : F(F) {
  if (!hasVariableInfo(F))
    return;
  SmallPtrSet<const DILocalVariable *, 16> Seen;
  forEachVariable(F, [&](const DILocalVariable &Source, Value *Location, const DIExpression &How) {
    const bool Indirect = How.getNumElements() == 1 && How.startsWithDeref();
    if (!Location || Source.getScope()->getSubprogram() != F.getSubprogram() ||
        (How.getNumElements() != 0 && !Indirect) || !Seen.insert(&Source).second)
      return;
    Variable &Added = All.emplace_back();
    Added.Source = &Source;
    Added.Indirect = Indirect;
    if (isa<AllocaInst>(Location) || (isa<Argument>(Location) && asRecord(Source.getType()))) {
      Added.Address = Location;
      ByAddress.try_emplace(Location, &Added);
    }
    ByScope[Source.getScope()->getNonLexicalBlockFileScope()].push_back(&Added);
    if (Source.isParameter() && Source.getScope() == F.getSubprogram()) {
      findArguments(F, Added, Location);
      if (!Added.Pieces.empty())
        Parameters.push_back(&Added);
    }
  });
}

const Variable *FunctionVariables::parameter(StringRef Name) const {
  const auto *Found = find_if(Parameters, [&](auto *Each) { return Each->name() == Name; });
  return Found == Parameters.end() ? nullptr : *Found;
}

const Variable *FunctionVariables::parameterIn(unsigned Argument) const {
  for (const Variable *Each : Parameters)
    if (any_of(Each->Pieces, [&](Variable::Piece Part) { return Part.Argument == Argument; }))
      return Each;
  return nullptr;
}

SmallVector<const Variable *, 8> FunctionVariables::inScope(const DILocation *Where) const {
  SmallVector<const Variable *, 8> Found;
  for (const DIScope *Scope = Where ? Where->getScope() : F.getSubprogram(); Scope;
       Scope = isa<DISubprogram>(Scope) ? nullptr : Scope->getScope())
    if (const auto Declared = ByScope.find(Scope); Declared != ByScope.end())
      copy_if(Declared->second, std::back_inserter(Found), [&](const Variable *Each) {
        const DILocalVariable &Source = *Each->Source;
        return !Where || Source.isParameter() || Source.getLine() <= Where->getLine() ||
               Source.getFile() != Where->getFile();
      });
  return Found;
}

bool FunctionVariables::isWrittenBefore(const Variable &Local, const Instruction &I) {
  if (!isa<AllocaInst>(Local.Address))
    return true;
  if (!Dominators)
    Dominators = std::make_unique<DominatorTree>(F);
  return any_of(Local.Address->users(), [&](const User *Use) {
    return !isLifetimeUse(Use) && !isa<LoadInst>(Use) && Dominators->dominates(Use, &I);
  });
}

const ModuleGlobals &Variables::globals() {
  if (!Everywhere)
    Everywhere = std::make_unique<ModuleGlobals>(M);
  return *Everywhere;
}

StringRef Variables::nearestGlobal(StringRef Written) {
  auto [Nearest, IsNew] = NearestGlobals.try_emplace(Written);
  if (IsNew)
    Nearest->second =
        nearestName(Written.drop_front(Written.rfind(':') + 1), to_vector<0>(globals().names()));
  return Nearest->second;
}

bool Variables::isLibraryFunction(StringRef Name) {
  if (!Library)
    Library = std::make_unique<TargetLibraryInfoImpl>(Triple(M.getTargetTriple()));
  LibFunc Known{};
  return Library->getLibFunc(Name, Known);
}

} // namespace tally
