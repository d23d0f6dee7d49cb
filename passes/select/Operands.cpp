#include "select/Operands.h"

#include "select/Api.h"
#include "select/Elapsed.h"
#include "select/LibraryNames.h"
#include "select/Points.h"

#include "llvm/BinaryFormat/Dwarf.h"

namespace tally {
namespace {

/// Looks through typedefs, qualifiers and enumerations.
const DIType *underlying(const DIType *Type) {
  for (;;) {
    const auto *Derived = dyn_cast_or_null<DIDerivedType>(Type);
    const auto *Composite = dyn_cast_or_null<DICompositeType>(Type);
    if (Derived && Derived->getSizeInBits() == 0 && Derived->getBaseType())
      Type = Derived->getBaseType();
    else if (Composite && Composite->getTag() == dwarf::DW_TAG_enumeration_type)
      Type = Composite->getBaseType();
    else
      return Type;
  }
}

bool isUnsignedType(const DIType *Type) {
  const auto *Basic = dyn_cast_or_null<DIBasicType>(underlying(Type));
  return Basic && (Basic->getEncoding() == dwarf::DW_ATE_UTF ||
                   Basic->getEncoding() == dwarf::DW_ATE_boolean ||
                   Basic->getSignedness() == DIBasicType::Signedness::Unsigned);
}

bool returnsUnsigned(const Function &F) {
  if (F.hasRetAttribute(Attribute::ZExt))
    return true;
  // Only optimised builds describe declarations, and a count must not depend on that.
  const DISubprogram *Source = F.isDeclaration() ? nullptr : F.getSubprogram();
  if (!Source || !Source->getType() || Source->getType()->getTypeArray().size() == 0)
    return false;
  return isUnsignedType(Source->getType()->getTypeArray()[0]);
}

/// The argument that a variable holds on entry, given its value or its slot.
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

/// The type that a C++ reference refers to, or null for any other type.
const DIType *referentOf(const DIType *Type) {
  const auto *Reference = dyn_cast_or_null<DIDerivedType>(underlying(Type));
  const bool Refers = Reference && (Reference->getTag() == dwarf::DW_TAG_reference_type ||
                                    Reference->getTag() == dwarf::DW_TAG_rvalue_reference_type);
  return Refers ? Reference->getBaseType() : nullptr;
}

/// The size in bits of an integer or a pointer; 0 for any other type.
unsigned integerWidth(const DIType *Type) {
  Type = underlying(Type);
  if (const auto *Basic = dyn_cast_or_null<DIBasicType>(Type))
    return Basic->getSignedness() || isUnsignedType(Basic) ? Basic->getSizeInBits() : 0;
  return Type && Type->getTag() == dwarf::DW_TAG_pointer_type ? Type->getSizeInBits() : 0;
}

/// A call, or the instruction that clang has turned one into.
Instruction *callAt(const Site &At) { return At.call(); }

Function *definedCallee(const CallBase &Call) {
  GlobalValue *Callee = directCallee(Call);
  auto *Body = Callee ? dyn_cast_or_null<Function>(Callee->getAliaseeObject()) : nullptr;
  return Body && !Body->isDeclarationForLinker() ? Body : nullptr;
}

std::string checkType(const Type &Given, const Twine &What) {
  if (Given.isPointerTy() || (Given.isIntegerTy() && Given.getIntegerBitWidth() <= 64))
    return "";
  return (What + (Given.isVoidTy() ? " is void" : " is no pointer or integer of up to 64 bits"))
      .str();
}

std::string bindResult(Function &F, const Site &At, Operand &Out) {
  if (callAt(At)) {
    auto *Call = dyn_cast<CallBase>(At.At);
    if (!Call)
      return "the call has become a single instruction";
    const Function *Callee = definedCallee(*Call);
    Out = {Call, Call->hasRetAttr(Attribute::ZExt) || (Callee && returnsUnsigned(*Callee))};
    if (Call->isMustTailCall())
      return "nothing may follow a musttail call";
    return checkType(*Call->getType(), "the result");
  }
  Out.Unsigned = returnsUnsigned(F);
  if (any_of(F, [](const BasicBlock &Block) { return Block.getTerminatingMustTailCall(); }))
    return "it returns through a musttail call, which nothing may follow";
  if (F.isPresplitCoroutine())
    return "a coroutine has no one result";
  return checkType(*F.getReturnType(), "the result");
}

std::string bindDelta(const Site &At, Operand &Out) {
  if (At.Api->ValueIndex == ApiFunction::None)
    return (At.Api->Name + " takes no value").str();
  Out.Source = cast<CallBase>(At.At)->getArgOperand(At.Api->ValueIndex);
  return checkType(*Out.Source->getType(), "the value");
}

} // namespace

bool hasVariableInfo(const Function &F) {
  const DISubprogram *Source = F.getSubprogram();
  return Source && Source->getUnit()->getEmissionKind() == DICompileUnit::FullDebug;
}

bool isUnsignedValue(Value &V, Function &F) {
  if (V.getType()->isIntegerTy(1) || isa<ZExtInst>(V))
    return true;
  if (const auto *Call = dyn_cast<CallBase>(&V)) {
    const Function *Callee = definedCallee(*Call);
    return Call->hasRetAttr(Attribute::ZExt) || (Callee && returnsUnsigned(*Callee));
  }
  Value *Variable = isa<LoadInst>(V) ? cast<LoadInst>(V).getPointerOperand() : &V;
  const Argument *Passed = argumentIn(Variable);
  bool Unsigned = Passed && Passed->hasZExtAttr();
  if (hasVariableInfo(F))
    forEachVariable(F, [&](const DILocalVariable &Described, const Value *Location) {
      Unsigned |= Location == Variable && isUnsignedType(Described.getType());
    });
  return Unsigned;
}

ArrayRef<OperandFinder::Parameter> OperandFinder::parametersOf(Function &F) {
  auto [Entry, IsNew] = Parameters.try_emplace(&F, F.arg_size());
  std::vector<Parameter> &Known = Entry->second;
  if (IsNew && hasVariableInfo(F))
    forEachVariable(F, [&](const DILocalVariable &Variable, Value *Location) {
      // A struct may arrive as an integer or a pointer, but is neither.
      if (!Variable.isParameter() || Variable.getScope() != F.getSubprogram() ||
          isa_and_nonnull<DICompositeType>(underlying(Variable.getType())))
        return;
      if (const Argument *Passed = argumentIn(Location);
          Passed && Known[Passed->getArgNo()].Name.empty())
        Known[Passed->getArgNo()] = {Variable.getName(), Variable.getType()};
    });
  return Known;
}

std::string OperandFinder::bindArgument(const tally_expr &Leaf, Function &F, const Site &At,
                                        Operand &Out) {
  Instruction *Call = callAt(At);
  auto *RealCall = dyn_cast_or_null<CallBase>(Call);
  Function *Described = RealCall ? definedCallee(*RealCall) : Call ? nullptr : &F;
  const ArrayRef<Parameter> Known = Described ? parametersOf(*Described) : ArrayRef<Parameter>();

  SmallVector<unsigned, 8> Indices;
  if (Call)
    Indices = sourceArguments(*Call);
  else
    for (const Argument &Passed : F.args())
      if (!Passed.hasStructRetAttr())
        Indices.push_back(Passed.getArgNo());

  const bool ByName = Leaf.kind == TALLY_EXPR_NAME;
  const std::string What = ByName ? Leaf.name : "arg" + std::to_string(Leaf.number);
  if (!ByName && !Call && At.Holder->isPart())
    return "the code was outlined, and does not have the function's arguments";
  const auto *Index = Indices.end();
  if (ByName)
    Index = find_if(Indices, [&](unsigned N) { return N < Known.size() && Known[N].Name == What; });
  else if (uint64_t(Leaf.number) < Indices.size())
    Index = &Indices[Leaf.number];
  if (Index == Indices.end())
    return ByName && !Described ? "the callee is not defined here, so its parameters have no names"
                                : "there is no integer or pointer parameter " + What;

  const DIType *Declared = *Index < Known.size() ? Known[*Index].Declared : nullptr;
  Out.Source = Call ? Call->getOperand(*Index) : F.getArg(*Index);
  if (const DIType *Referent = ByName ? referentOf(Declared) : nullptr) {
    if (integerWidth(Referent) == 0)
      return What + " refers to no pointer or integer";
    Out.Referent = Type::getIntNTy(F.getContext(), integerWidth(Referent));
    Out.Unsigned = isUnsignedType(Referent);
    return checkType(*Out.Referent, What);
  }
  const bool IsExtended = RealCall ? RealCall->paramHasAttr(*Index, Attribute::ZExt)
                                   : !Call && F.getArg(*Index)->hasZExtAttr();
  Out.Unsigned = IsExtended || isUnsignedType(Declared);
  return checkType(*Out.Source->getType(), What);
}

bool OperandFinder::hasParameter(Function &F, const Site &At, StringRef Name) {
  const auto *Call = dyn_cast_or_null<CallBase>(callAt(At));
  Function *Owner = Call ? definedCallee(*Call) : &F;
  return Owner &&
         any_of(parametersOf(*Owner), [&](const Parameter &Each) { return Each.Name == Name; });
}

std::string OperandFinder::bind(const tally_expr *Tree, Function &F, const Site &At,
                                Bindings &Bound, bool Timed) {
  if (!Tree || (Timed && isElapsed(*Tree)))
    return "";
  switch (Tree->kind) {
  case TALLY_EXPR_ARGUMENT:
  case TALLY_EXPR_NAME:
    return bindArgument(*Tree, F, At, Bound[Tree]);
  case TALLY_EXPR_RET:
    return bindResult(F, At, Bound[Tree]);
  case TALLY_EXPR_DELTA:
    return bindDelta(At, Bound[Tree]);
  default:
    if (Tree->kind == TALLY_EXPR_REAL || Tree->kind == TALLY_EXPR_STRING ||
        (Tree->kind >= TALLY_EXPR_INT && Tree->kind <= TALLY_EXPR_NOW) ||
        (Tree->kind >= TALLY_EXPR_COMPLEMENT && Tree->kind <= TALLY_EXPR_INDEX) ||
        (Tree->kind >= TALLY_EXPR_DIVIDE && Tree->kind <= TALLY_EXPR_SHIFT_RIGHT) ||
        Tree->kind == TALLY_EXPR_BIT_OR || Tree->kind == TALLY_EXPR_BIT_XOR ||
        Tree->kind == TALLY_EXPR_CHOICE)
      return "the pass cannot compute this operator";
    const std::string Missing = bind(Tree->left, F, At, Bound, Timed);
    return Missing.empty() ? bind(Tree->right, F, At, Bound, Timed) : Missing;
  }
}

} // namespace tally
