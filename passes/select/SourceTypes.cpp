#include "select/SourceTypes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DIBuilder.h"

namespace tally {
namespace {

template <typename Node>
const Node *withTag(const DIType *Type, std::initializer_list<dwarf::Tag> Tags) {
  Type = unqualified(Type);
  return Type && is_contained(Tags, Type->getTag()) ? dyn_cast<Node>(Type) : nullptr;
}

Type *floatingType(const DIBasicType &Basic, const Module &M) {
  LLVMContext &Context = M.getContext();
  switch (Basic.getSizeInBits()) {
  case 32:
    return Type::getFloatTy(Context);
  case 64:
    return Type::getDoubleTy(Context);
  case 128:
    return Basic.getName() == "long double" && Triple(M.getTargetTriple()).isX86()
               ? Type::getX86_FP80Ty(Context)
               : Type::getFP128Ty(Context);
  default:
    return nullptr;
  }
}

void visitFields(const DICompositeType &Record, FieldPath &Path,
                 function_ref<void(const FieldPath &)> Visit) {
  for (const bool Inherited : {false, true}) {
    for (const DINode *Element : Record.getElements()) {
      const auto *Field = dyn_cast<DIDerivedType>(Element);
      if (!Field || Field->getTag() == dwarf::DW_TAG_friend ||
          (Field->getTag() == dwarf::DW_TAG_inheritance) != Inherited)
        continue;
      Path.push_back(Field);
      if (!Field->getName().empty())
        Visit(Path);
      else if (const DICompositeType *Inner = asRecord(Field->getBaseType()))
        visitFields(*Inner, Path, Visit);
      Path.pop_back();
    }
  }
}

const DIType *resultOf(const DISubroutineType &Type) {
  return Type.getTypeArray().size() > 0 ? Type.getTypeArray()[0] : nullptr;
}

StringRef keywordOf(const DICompositeType &Composite) {
  const StringRef Tag = dwarf::TagString(Composite.getTag());
  return Tag.contains("enum")    ? "enum "
         : Tag.contains("union") ? "union "
         : Tag.contains("class") ? "class "
                                 : "struct ";
}

/// Spells types as declarations do, around a name or around nothing.
struct TypeSpeller {
  bool WithKeywords; ///< C has `struct point`, and C++ just `point`.

  std::string declare(const DIType *Type, const std::string &Inner) const;
  std::string derive(const DIDerivedType &Type, const std::string &Inner) const;
  std::string parameters(const DISubroutineType &Type, ArrayRef<StringRef> Names) const;
};

std::string TypeSpeller::declare(const DIType *Type, const std::string &Inner) const {
  const std::string Grouped = Inner.find_first_of("*&") == 0 ? "(" + Inner + ")" : Inner;
  const auto *Composite = dyn_cast_or_null<DICompositeType>(Type);
  if (Composite && Composite->getTag() == dwarf::DW_TAG_array_type) {
    const uint64_t Count = elementCount(*Composite);
    std::string Bounds = "[" + (Count ? std::to_string(Count) : "") + "]";
    for (unsigned Rest = Composite->getElements().size(); Rest > 1; --Rest)
      Bounds += "[]";
    return declare(Composite->getBaseType(), Grouped + Bounds);
  }
  if (const auto *Routine = dyn_cast_or_null<DISubroutineType>(Type))
    return declare(resultOf(*Routine), Grouped + parameters(*Routine, {}));
  if (isa_and_nonnull<DIDerivedType>(Type) && Type->getTag() != dwarf::DW_TAG_typedef)
    return derive(*cast<DIDerivedType>(Type), Inner);

  const StringRef Name = !Type ? "void" : Type->getName().empty() ? "{...}" : Type->getName();
  return ((Composite && WithKeywords ? keywordOf(*Composite) : "") + Name +
          (Inner.empty() || Inner[0] == '[' ? "" : " ") + Inner)
      .str();
}

std::string TypeSpeller::derive(const DIDerivedType &Type, const std::string &Inner) const {
  const DIType *Base = Type.getBaseType();
  switch (Type.getTag()) {
  case dwarf::DW_TAG_pointer_type:
    return declare(Base, "*" + Inner);
  case dwarf::DW_TAG_reference_type:
    return declare(Base, "&" + Inner);
  case dwarf::DW_TAG_rvalue_reference_type:
    return declare(Base, "&&" + Inner);
  case dwarf::DW_TAG_ptr_to_member_type:
    return "pointer to member" + (Inner.empty() ? "" : " " + Inner);
  case dwarf::DW_TAG_const_type:
    if (Base && Base->getTag() == dwarf::DW_TAG_pointer_type)
      return declare(Base, "const" + (Inner.empty() ? "" : " " + Inner));
    return "const " + declare(Base, Inner);
  default:
    return declare(Base, Inner);
  }
}

/// `Names` is indexed as the type's list is, which starts with the result.
std::string TypeSpeller::parameters(const DISubroutineType &Type, ArrayRef<StringRef> Names) const {
  SmallVector<std::string, 8> Spelt;
  for (unsigned Index = 1; Index < Type.getTypeArray().size(); ++Index) {
    const DIType *Each = Type.getTypeArray()[Index];
    if (!Each || !Each->isArtificial())
      Spelt.push_back(Each ? declare(Each, Index < Names.size() ? Names[Index].str() : "") : "...");
  }
  return "(" + join(Spelt, ", ") + ")";
}

} // namespace

const DIType *unqualified(const DIType *Type) {
  static constexpr dwarf::Tag Wrappers[] = {dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                                            dwarf::DW_TAG_volatile_type,
                                            dwarf::DW_TAG_restrict_type, dwarf::DW_TAG_atomic_type};
  while (Type && is_contained(Wrappers, Type->getTag()))
    Type = cast<DIDerivedType>(Type)->getBaseType();
  return Type;
}

const DICompositeType *asRecord(const DIType *Type) {
  return withTag<DICompositeType>(
      Type, {dwarf::DW_TAG_structure_type, dwarf::DW_TAG_class_type, dwarf::DW_TAG_union_type});
}

const DICompositeType *asArray(const DIType *Type) {
  return withTag<DICompositeType>(Type, {dwarf::DW_TAG_array_type});
}

const DICompositeType *asEnum(const DIType *Type) {
  return withTag<DICompositeType>(Type, {dwarf::DW_TAG_enumeration_type});
}

const DIDerivedType *asReference(const DIType *Type) {
  return withTag<DIDerivedType>(
      Type, {dwarf::DW_TAG_reference_type, dwarf::DW_TAG_rvalue_reference_type});
}

const DIDerivedType *asPointerOrReference(const DIType *Type) {
  const auto *Pointer = withTag<DIDerivedType>(Type, {dwarf::DW_TAG_pointer_type});
  return Pointer ? Pointer : asReference(Type);
}

bool isUnsignedType(const DIType *Type) {
  if (const DICompositeType *Enum = asEnum(Type))
    Type = Enum->getBaseType();
  const auto *Basic = dyn_cast_or_null<DIBasicType>(unqualified(Type));
  return Basic && (Basic->getEncoding() == dwarf::DW_ATE_UTF ||
                   Basic->getEncoding() == dwarf::DW_ATE_boolean ||
                   Basic->getSignedness() == DIBasicType::Signedness::Unsigned);
}

uint64_t sizeInBytes(const DIType *Type) {
  Type = unqualified(Type);
  return Type ? Type->getSizeInBits() / 8 : 0;
}

Type *storedType(const DIType *Source, const Module &M) {
  if (asPointerOrReference(Source))
    return pointerTo(Type::getInt8Ty(M.getContext()));
  const auto *Basic = dyn_cast_or_null<DIBasicType>(unqualified(Source));
  if (Basic && Basic->getEncoding() == dwarf::DW_ATE_float)
    return floatingType(*Basic, M);
  const bool IsInteger =
      asEnum(Source) || isUnsignedType(Source) || (Basic && Basic->getSignedness());
  const uint64_t Bytes = sizeInBytes(Source);
  return IsInteger && Bytes != 0 ? Type::getIntNTy(M.getContext(), 8 * Bytes) : nullptr;
}

// Nothing in the module refers to the types that are made here, so they are never emitted.
const DIType *pointerToType(const DIType *Pointee, Module &M) {
  return DIBuilder(M).createPointerType(const_cast<DIType *>(Pointee), 64);
}

const DIType *elementType(const DICompositeType &Array, Module &M) {
  if (Array.getElements().size() <= 1)
    return Array.getBaseType();
  SmallVector<Metadata *, 4> Inner;
  uint64_t Bits = 8 * sizeInBytes(Array.getBaseType());
  for (DINode *Range : drop_begin(Array.getElements())) {
    Inner.push_back(Range);
    const auto *Count = mdconst::dyn_extract_or_null<ConstantInt>(Range->getOperand(0));
    Bits *= Count ? Count->getZExtValue() : 0;
  }
  DIBuilder Builder(M);
  return Builder.createArrayType(Bits, 0, Array.getBaseType(), Builder.getOrCreateArray(Inner));
}

uint64_t elementCount(const DICompositeType &Array) {
  const auto *Range =
      Array.getElements().size() ? dyn_cast<DISubrange>(Array.getElements()[0]) : nullptr;
  const auto *Count =
      Range ? mdconst::dyn_extract_or_null<ConstantInt>(Range->getRawCountNode()) : nullptr;
  return Count && !Count->isNegative() ? Count->getZExtValue() : 0;
}

void forEachField(const DICompositeType &Record, function_ref<void(const FieldPath &)> Visit) {
  FieldPath Path;
  visitFields(Record, Path, Visit);
}

FieldPath findField(const DICompositeType &Record, StringRef Name) {
  const size_t Colons = Name.rfind("::");
  const StringRef Class = Colons == StringRef::npos ? "" : Name.take_front(Colons);
  const StringRef Wanted = Colons == StringRef::npos ? Name : Name.drop_front(Colons + 2);
  FieldPath Found;
  forEachField(Record, [&](const FieldPath &Path) {
    if (Found.empty() && Path.back()->getName() == Wanted &&
        (Class.empty() || any_of(Path, [&](const DIDerivedType *Step) {
           return Step->getScope() && Step->getScope()->getName().split('<').first == Class;
         })))
      Found = Path;
  });
  return Found;
}

int64_t enumeratorValue(const DIEnumerator &Enumerator) {
  const APInt &Value = Enumerator.getValue();
  return (Enumerator.isUnsigned() ? Value.zextOrTrunc(64) : Value.sextOrTrunc(64)).getSExtValue();
}

std::map<int64_t, StringRef> enumeratorNames(const DIType *Type) {
  std::map<int64_t, StringRef> Names;
  if (const DICompositeType *Enum = asEnum(Type))
    for (const DINode *Element : Enum->getElements())
      if (const auto *Enumerator = dyn_cast<DIEnumerator>(Element))
        Names.emplace(enumeratorValue(*Enumerator), Enumerator->getName());
  return Names;
}

std::string typeName(const DIType *Type) { return TypeSpeller{true}.declare(Type, ""); }

std::string declaredSignature(Function &F) {
  const DISubprogram *Source = F.getSubprogram();
  if (!Source || !Source->getType() || Source->getType()->getTypeArray().size() == 0)
    return "";
  SmallVector<StringRef, 8> Names(Source->getType()->getTypeArray().size());
  forEachVariable(F, [&](const DILocalVariable &Variable, Value *, const DIExpression &) {
    if (Variable.getScope() == Source && Variable.getArg() < Names.size())
      Names[Variable.getArg()] = Variable.getName();
  });
  const TypeSpeller Speller{Source->getLinkageName().empty()};
  const DIType *Result = resultOf(*Source->getType());
  return Speller.parameters(*Source->getType(), Names) +
         (Result ? " -> " + Speller.declare(Result, "") : "");
}

} // namespace tally
