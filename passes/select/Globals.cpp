#include "select/Variables.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"

namespace tally {
namespace {

/// Such as `::ns::Class`. It leaves out what the source may leave out: anonymous and inline
/// namespaces, and template arguments.
std::string qualifierOf(const DIScope *Scope) {
  if (!Scope || isa<DICompileUnit, DIFile>(Scope))
    return "";
  const auto *Space = dyn_cast<DINamespace>(Scope);
  const bool Silent = Scope->getName().empty() || (Space && Space->getExportSymbols());
  return qualifierOf(Scope->getScope()) +
         (Silent ? "" : "::" + Scope->getName().split('<').first.str());
}

/// How closely the scope `From` sees a global under the qualifier that was written: the higher, the
/// closer. It is 0 for one that C++ would need qualified further, and negative if out of reach.
int64_t closeness(const Global &Candidate, StringRef Written, const DIScope *From) {
  const auto *Enum = dyn_cast_or_null<DICompositeType>(Candidate.Scope);
  const bool IsEnumerator = asEnum(Enum);
  const DIScope *Home = IsEnumerator ? Enum->getScope() : Candidate.Scope;
  if (isa_and_nonnull<DILocalScope>(Home) && Written.empty()) {
    for (int64_t Level = INT32_MAX; From; From = From->getScope(), --Level)
      if (From == Home)
        return Level;
    return -1;
  }
  const bool IsAbsolute = startsWith(Written, "::");
  const std::string Suffix = IsAbsolute
                                 ? Written.drop_back(2).str()
                                 : (Written.empty() ? "" : "::" + Written.drop_back(2).str());
  const std::string Outside = IsEnumerator ? qualifierOf(Home) : Candidate.Qualifier;
  const std::string Here = qualifierOf(From) + "::";
  int64_t Best = -1;
  for (StringRef Rest : {StringRef(Candidate.Qualifier), StringRef(Outside)}) {
    if (!Rest.consume_back(Suffix) || (IsAbsolute && !Rest.empty()))
      continue;
    const bool Visible = startsWith(Here, (Rest + "::").str());
    Best = std::max<int64_t>(Best, Visible ? Rest.size() + 1 : 0);
  }
  // A variable of another class or namespace is too likely to be mistaken for a missing local.
  return Best == 0 && Written.empty() && !IsEnumerator ? -1 : Best;
}

} // namespace

const Global &ModuleGlobals::add(StringRef Name, Global Added) {
  if (Added.Scope)
    Added.Qualifier = qualifierOf(Added.Scope);
  if (Added.Storage)
    Types[Added.Storage] = Added.Type;
  return *ByName[Name].emplace_back(&All.emplace_back(std::move(Added)));
}

void ModuleGlobals::addDescribed(const DIGlobalVariable &Source, GlobalVariable *Storage,
                                 Constant *Fixed) {
  const DIDerivedType *Member = Source.getStaticDataMemberDeclaration();
  if (Source.getName().empty() || (Member && Members.count(Member)))
    return;
  const DIScope *Scope = Member ? Member->getScope() : Source.getScope();
  const Global &Added = add(Source.getName(), {Source.getType(), Storage, Fixed, Scope, ""});
  if (Member)
    Members[Member] = &Added;
}

void ModuleGlobals::addConstantsOf(const DICompositeType &Composite) {
  for (const DINode *Element : Composite.getElements()) {
    if (const auto *Enumerator = dyn_cast<DIEnumerator>(Element)) {
      Constant *Fixed =
          ConstantInt::getSigned(Type::getInt64Ty(M.getContext()), enumeratorValue(*Enumerator));
      add(Enumerator->getName(), {&Composite, nullptr, Fixed, &Composite, ""});
    } else if (const auto *Member = dyn_cast<DIDerivedType>(Element);
               Member && Member->isStaticMember() && Member->getConstant() &&
               !Members.count(Member)) {
      Members[Member] = &add(Member->getName(), {Member->getBaseType(), nullptr,
                                                 Member->getConstant(), &Composite, ""});
    }
  }
}

// The IR's names are such as `class.std::vector.12`.
const DIType *ModuleGlobals::recordOf(Type *Stored, StringRef Signature) const {
  const auto *Struct = dyn_cast<StructType>(Stored);
  if (!Struct || !Struct->hasName() || !Struct->isSized())
    return nullptr;
  const StringRef Name = Struct->getName().split('.').second.split('.').first;
  const DIType *Found = nullptr;
  for (const DIType *Each : Records.lookup(Name.drop_front(Name.rfind(':') + 1))) {
    const size_t FirstArgument = Each->getName().find_first_of(",>");
    if (sizeInBytes(Each) != M.getDataLayout().getTypeAllocSize(Stored) ||
        (!Signature.empty() && !Signature.contains(Each->getName().take_front(FirstArgument + 1))))
      continue;
    if (Found)
      return nullptr;
    Found = Each;
  }
  return Found;
}

/// clang does not describe a variable that another file defines. The IR still names its struct.
void ModuleGlobals::addExtern(GlobalVariable &Storage) {
  const std::string Demangled = "::" + demangle(Storage.getName().str());
  const auto [Qualifier, Name] = StringRef(Demangled).rsplit("::");
  add(Name.split('[').first,
      {recordOf(Storage.getValueType()), &Storage, nullptr, nullptr, Qualifier.str()});
}

ModuleGlobals::ModuleGlobals(Module &M) : M(M) {
  for (GlobalVariable &Storage : M.globals()) {
    SmallVector<DIGlobalVariableExpression *, 1> Described;
    Storage.getDebugInfo(Described);
    for (const DIGlobalVariableExpression *Each : Described)
      if (Each->getExpression()->getNumElements() == 0)
        addDescribed(*Each->getVariable(), &Storage, nullptr);
  }
  DebugInfoFinder Finder;
  Finder.processModule(M);
  for (const DIType *Each : Finder.types()) {
    if (const auto *Composite = dyn_cast<DICompositeType>(Each))
      addConstantsOf(*Composite);
    // The IR names a struct after a typedef only if it has no name of its own.
    if (const DICompositeType *Record = asRecord(Each);
        Record && !Each->getName().empty() && (Each == Record || Record->getName().empty()))
      Records[Each->getName().split('<').first].insert(Record);
  }
  for (const DIGlobalVariableExpression *Each : Finder.global_variables()) {
    Type *Stored = storedType(Each->getVariable()->getType(), M);
    if (!Each->getExpression()->isConstant() || !Stored || Stored->isPointerTy())
      continue;
    const APInt Bits =
        APInt(64, Each->getExpression()->getElement(1)).zextOrTrunc(Stored->getScalarSizeInBits());
    addDescribed(*Each->getVariable(), nullptr,
                 ConstantExpr::getBitCast(ConstantInt::get(M.getContext(), Bits), Stored));
  }
  for (GlobalVariable &Storage : M.globals())
    if (Storage.isDeclarationForLinker() && !Types.count(&Storage))
      addExtern(Storage);
}

SmallVector<const Global *, 1> ModuleGlobals::find(StringRef Name, const DIScope *From,
                                                   const DIType *Preferred) const {
  const size_t Start = Name.contains("::") ? Name.rfind("::") + 2 : 0;
  SmallVector<const Global *, 1> Found;
  int64_t Best = 0;
  for (const Global *Candidate : ByName.lookup(Name.drop_front(Start))) {
    const int64_t Rank = closeness(*Candidate, Name.take_front(Start), From);
    if (Rank >= 0 && Preferred && Candidate->Scope == Preferred)
      return {Candidate};
    if (Rank > Best)
      Found.clear();
    Best = std::max(Best, Rank);
    if (Rank == Best && none_of(Found, [&](const Global *Known) {
          return Known->Storage == Candidate->Storage && Known->Fixed == Candidate->Fixed;
        }))
      Found.push_back(Candidate);
  }
  return Found;
}

} // namespace tally
