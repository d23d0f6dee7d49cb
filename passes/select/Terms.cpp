#include "select/Terms.h"

#include "llvm/BinaryFormat/Dwarf.h"

namespace tally {
namespace {

bool isCharacter(const DIType *Type) {
  return sizeInBytes(Type) == 1 && !asRecord(Type) && !asArray(Type);
}

/// The IR's integers have no sign, but C widens a narrow one before nearly every use.
bool isZeroExtended(const GlobalVariable &Storage) {
  return any_of(Storage.users(), [](const User *Use) {
    return isa<LoadInst>(Use) &&
           any_of(Use->users(), [](auto *Next) { return isa<ZExtInst>(Next); });
  });
}

bool hasOneDimensionOfScalars(const Type *Stored) {
  return Stored && Stored->isArrayTy() && Stored->getArrayElementType()->isSingleValueType();
}

/// Such as `char name[1]` at the end of a struct, which is allocated with room for more.
uint64_t trustedCount(const DICompositeType &Array) {
  return elementCount(Array) > 1 ? elementCount(Array) : 0;
}

} // namespace

std::string TermBuilder::quoted(const tally_expr &Syntax) const {
  return "'" +
         StringRef(Rule.text).substr(Syntax.column - Rule.position.column, Syntax.length).str() +
         "'";
}

Term TermBuilder::fail(Mistake::Kind Kind, const tally_expr &Syntax, const Twine &Message) {
  if (!First)
    First = Mistake{Kind, Syntax.column, Message.str()};
  return {integer(0)};
}

Term TermBuilder::failType(const Term &Wrong, const tally_expr &Syntax, const Twine &Advice) {
  const Type *Stored = Wrong.InMemory ? Wrong.Stored : Wrong.How->Result;
  std::string What = Wrong.isText()                  ? "is text"
                     : Wrong.Declared                ? "has type '" + typeName(Wrong.Declared) + "'"
                     : !Stored || Stored->isVoidTy() ? "has type 'void'"
                     : Stored->isFloatTy()           ? "has type 'float'"
                     : Stored->isDoubleTy()          ? "has type 'double'"
                     : Stored->isFloatingPointTy()   ? "has type 'long double'"
                     : Stored->isPointerTy()         ? "is a pointer"
                     : Stored->isIntegerTy()         ? "is an integer"
                                                     : "is a struct, an array or a vector";
  return fail(Mistake::Wrong, Syntax, quoted(Syntax) + " " + What + Advice);
}

Code TermBuilder::step(Computation::Step Does, Type *Result, ArrayRef<Code> Inputs,
                       function_ref<void(Computation &)> Complete) {
  auto Made = std::make_shared<Computation>();
  Made->Does = Does;
  Made->Result = Result;
  Made->Inputs.assign(Inputs.begin(), Inputs.end());
  Made->Reads =
      Does >= Computation::Load || any_of(Inputs, [](const Code &In) { return In->Reads; });
  if (Complete)
    Complete(*Made);
  return Made;
}

Code TermBuilder::given(Value *Source, Type *Result) {
  return step(Computation::Given, Source ? Source->getType() : Result, {},
              [&](Computation &Made) { Made.Source = Source; });
}

Code TermBuilder::integer(int64_t Number) const {
  return given(ConstantInt::getSigned(int64(), Number));
}

Code TermBuilder::convert(const Code &From, Type *To, bool Unsigned) {
  if (From->Result == To)
    return From;
  return step(Computation::Convert, To, From, [&](Computation &Made) { Made.Unsigned = Unsigned; });
}

Code TermBuilder::arithmetic(tally_expr_kind Kind, ArrayRef<Code> Inputs, bool Unsigned) const {
  const bool IsTest = Kind == TALLY_EXPR_NOT || (Kind >= TALLY_EXPR_EQUAL && Kind <= TALLY_EXPR_OR);
  return step(Computation::Operator, IsTest ? int64() : Inputs.back()->Result, Inputs,
              [&](Computation &Made) {
                Made.Kind = Kind;
                Made.Unsigned = Unsigned;
              });
}

Code TermBuilder::offset(const Code &Address, const Code &Bytes) const {
  return step(Computation::Offset, address(), {Address, Bytes});
}

Term TermBuilder::value(Code How, const DIType *Declared) {
  return {std::move(How), Declared, isUnsignedType(Declared)};
}

Term TermBuilder::object(const Code &Address, const DIType *Declared) const {
  return {convert(Address, address(), true), Declared, isUnsignedType(Declared), /*InMemory=*/true};
}

Term TermBuilder::global(const Global &Named) {
  if (!Named.Storage)
    return value(given(Named.Fixed), Named.Type);
  Code Address = given(Named.Storage);
  if (Named.Storage->hasExternalWeakLinkage())
    Address = step(Computation::NonNull, Address->Result, Address);
  Term Found = object(Address, Named.Type);
  if (!Named.Type) {
    Found.Stored = Named.Storage->getValueType();
    Found.Unsigned = isZeroExtended(*Named.Storage);
  }
  return Found;
}

Term TermBuilder::referent(const Term &Reference, const tally_expr &Syntax) {
  return asReference(Reference.Declared) ? pointee(Reference, Syntax) : Reference;
}

Term TermBuilder::load(const Term &Scalar, const tally_expr &Syntax) {
  Type *Stored = !Scalar.InMemory ? Scalar.How->Result
                 : Scalar.Stored  ? Scalar.Stored
                                  : storedType(Scalar.Declared, M);
  const bool Fits = Stored && (Stored->isPointerTy() || Stored->isFloatingPointTy() ||
                               (Stored->isIntegerTy() && Stored->getIntegerBitWidth() <= 64));
  if (!Fits) {
    const DICompositeType *Array = asArray(Scalar.Declared), *Record = asRecord(Scalar.Declared);
    const bool IsString = (Array && isCharacter(Array->getBaseType())) ||
                          (Record && startsWith(Record->getName(), "basic_string"));
    return failType(Scalar, Syntax,
                    Scalar.isText() ? ", which can only be a key, a context, or a side of == or !="
                    : IsString      ? "; put it in str( ) to use its text"
                    : Record        ? "; name one of its fields"
                    : Array         ? "; choose an element with [ ]"
                                    : ", which is no pointer or number of up to 64 bits");
  }
  if (!Scalar.InMemory)
    return Scalar;
  if (!Scalar.Bits)
    return {step(Computation::Load, Stored, Scalar.How), Scalar.Declared, Scalar.Unsigned};

  // Only the bytes that hold the bit-field are read, as a packed struct may end with them.
  const uint64_t Skipped = Scalar.Bits->getOffsetInBits() % 8, Width = Scalar.Bits->getSizeInBits();
  const Code Bits = step(Computation::Load, Type::getIntNTy(M.getContext(), Width), Scalar.How,
                         [&](Computation &Made) {
                           Made.Size = alignTo(Skipped + Width, 8);
                           Made.Offsets = {Skipped};
                         });
  return {convert(Bits, Stored, Scalar.Unsigned), Scalar.Declared, Scalar.Unsigned};
}

Term TermBuilder::number(const Term &Scalar, const tally_expr &Syntax, bool ZeroExtend) {
  Term Loaded = load(Scalar, Syntax);
  Type *Narrow = Loaded.How->Result;
  if (Narrow->isFloatingPointTy())
    return Loaded;
  Loaded.How =
      convert(Loaded.How, int64(), ZeroExtend || Loaded.Unsigned || Narrow->isIntegerTy(1));
  // Any narrower value is the same as a signed one of 64 bits.
  Loaded.Unsigned = Narrow->isPointerTy() || (Loaded.Unsigned && Narrow->isIntegerTy(64));
  return Loaded;
}

Term TermBuilder::pointee(const Term &Pointer, const tally_expr &Syntax) {
  const DIDerivedType *Declared = asPointerOrReference(Pointer.Declared);
  const Type *Stored = Pointer.InMemory ? Pointer.Stored : Pointer.How->Result;
  if (!Declared && (Pointer.Declared || !Stored || !Stored->isPointerTy()))
    return failType(Pointer, Syntax, ", not a pointer or an array");
  if (!Declared)
    return fail(Mistake::Unavailable, Syntax,
                "this file does not say what " + quoted(Syntax) + " points to");
  const Code Address = convert(load(Pointer, Syntax).How, address(), true);
  return object(step(Computation::NonNull, address(), Address), Declared->getBaseType());
}

Term TermBuilder::follow(Term Object, const FieldPath &Path) {
  const DIDerivedType &Field = *Path.back();
  Code Address = Object.How;
  for (const DIDerivedType *Step : Path) {
    Code Bytes = integer(int64_t(Step->getOffsetInBits() / 8));
    if (Step->isVirtual()) {
      // The offset of a virtual base is in the vtable, so many bytes before its address.
      const Code Table =
          step(Computation::NonNull, address(), step(Computation::Load, address(), Address));
      Bytes = step(Computation::Load, int64(),
                   offset(Table, integer(-int64_t(Step->getOffsetInBits()))));
    }
    Address = offset(Address, Bytes);
  }
  Object = object(Address, Field.getBaseType());
  Object.Bits = Field.isBitField() ? &Field : nullptr;
  return Object;
}

// As in gdb, `.` and `->` may stand for each other.
Term TermBuilder::field(Term Object, const tally_expr &Syntax) {
  const tally_expr &Base = Syntax.left ? *Syntax.left : Syntax;
  const Term Written = Object;
  if (asArray(Object.Declared))
    Object = element(Object, integer(0), Syntax);
  else if (asPointerOrReference(Object.Declared) ||
           (!Object.Declared && !Object.isText() &&
            (Object.InMemory ? Object.Stored : Object.How->Result)->isPointerTy()))
    Object = pointee(Object, Base);
  const DICompositeType *Record = asRecord(Object.Declared);
  if (!Record && Object.Stored && Object.Stored->isStructTy())
    return fail(Mistake::Unavailable, Base,
                "this file does not describe the type of " + quoted(Base));
  if (!Record)
    return failType(Written, Base, ", which has no fields");
  if (Record->isForwardDecl())
    return fail(Mistake::Unavailable, Base,
                "'" + typeName(Record) +
                    "' is only declared in this file, so its fields are unknown");

  const FieldPath Path = findField(*Record, Syntax.name);
  if (Path.empty()) {
    std::vector<StringRef> Names;
    forEachField(*Record, [&](const FieldPath &Each) {
      if (!Each.back()->isArtificial())
        Names.push_back(Each.back()->getName());
    });
    tally_expr Name = Syntax;
    Name.column += Syntax.length - StringRef(Syntax.name).size();
    return fail(Mistake::Wrong, Name,
                "'" + typeName(Record->getName().empty() ? Object.Declared : Record) +
                    "' has no field '" + Syntax.name + "'" + adviceOn(Syntax.name, Names));
  }
  if (!Path.back()->isStaticMember())
    return referent(follow(Object, Path), Syntax);
  if (const Global *Shared = Known.globals().ofStaticMember(*Path.back()))
    return referent(global(*Shared), Syntax);
  return fail(Mistake::Unavailable, Syntax, "this file neither defines nor uses " + quoted(Syntax));
}

Term TermBuilder::element(const Term &Array, const Code &Index, const tally_expr &Syntax) {
  Term Element;
  uint64_t Count = 0;
  if (const DICompositeType *Declared = Array.InMemory ? asArray(Array.Declared) : nullptr) {
    Element = object(Array.How, elementType(*Declared, M));
    Count = trustedCount(*Declared);
  } else if (hasOneDimensionOfScalars(Array.Stored)) {
    Element = Array;
    Element.Stored = Array.Stored->getArrayElementType();
    Count = Array.Stored->getArrayNumElements();
  } else {
    Element = pointee(Array, *Syntax.left);
  }
  if (Syntax.kind != TALLY_EXPR_INDEX && Element.Declared)
    return Element;
  const uint64_t Size = Element.Stored
                            ? uint64_t(M.getDataLayout().getTypeAllocSize(Element.Stored))
                            : sizeInBytes(Element.Declared);
  if (Size == 0)
    return failType(Array, *Syntax.left, ", and the size of its elements is unknown");
  const Code Checked = Count == 0 ? Index
                                  : step(Computation::InRange, int64(), Index,
                                         [&](Computation &Made) { Made.Size = Count; });
  Element.How =
      offset(Element.How, arithmetic(TALLY_EXPR_MULTIPLY, {Checked, integer(int64_t(Size))}));
  return Element;
}

/// The characters of a std::string, which end in NUL, or of a std::string_view or one of Rust's
/// strings, which lowers Limit.
std::optional<Term> TermBuilder::libraryString(const Term &Object, Code &Limit,
                                               const tally_expr &Syntax) {
  const DICompositeType &Record = *asRecord(Object.Declared);
  auto Field = [&](std::initializer_list<StringRef> Names) -> std::optional<Term> {
    for (const StringRef Name : Names)
      if (const FieldPath Path = findField(Record, Name); !Path.empty())
        return follow(Object, Path);
    return std::nullopt;
  };
  auto Pointer = [&](const Code &At) { return step(Computation::Load, address(), At); };
  const StringRef Name = Record.getName();
  if (startsWith(Name, "basic_string_view<char,") ||
      is_contained(ArrayRef<StringRef>{"&str", "&mut str", "&[u8]", "&mut [u8]"}, Name)) {
    const auto Data = Field({"_M_str", "__data_", "__data", "data_ptr"}),
               Size = Field({"_M_len", "__size_", "__size", "length"});
    if (!Data || !Size)
      return std::nullopt;
    Limit = arithmetic(TALLY_EXPR_MIN, {Limit, number(*Size, Syntax, true).How});
    return Term{Pointer(Data->How)};
  }
  // Rust's String holds a Vec<u8>, whose pointer is wrapped in several structs.
  if (const auto Inner = Name == "String" ? Field({"vec"}) : std::nullopt;
      Inner && asRecord(Inner->Declared))
    return libraryString(*Inner, Limit, Syntax);
  if (const auto Size = startsWith(Name, "Vec<u8,") ? Field({"len"}) : std::nullopt) {
    Term Data = Object;
    for (const StringRef Wrapper : {"buf", "inner", "ptr"})
      if (const FieldPath Path = findField(*asRecord(Data.Declared), Wrapper);
          !Path.empty() && asRecord(Path.back()->getBaseType()))
        Data = follow(Data, Path);
    Limit = arithmetic(TALLY_EXPR_MIN, {Limit, number(*Size, Syntax, true).How});
    return Term{Pointer(Data.How)};
  }
  if (!startsWith(Name, "basic_string<char,"))
    return std::nullopt;
  if (const auto Holder = Field({"_M_dataplus"}); Holder && asRecord(Holder->Declared))
    if (const FieldPath Path = findField(*asRecord(Holder->Declared), "_M_p"); !Path.empty())
      return Term{Pointer(follow(*Holder, Path).How)};
  // In version 1 of libc++'s ABI, the lowest bit says whether the characters are on the heap.
  constexpr int64_t PointerOffset = 16, InlineOffset = 1;
  if (!Record.getScope() || Record.getScope()->getName() != "__1" || sizeInBytes(&Record) != 24)
    return std::nullopt;
  const Code Flags =
      convert(step(Computation::Load, Type::getInt8Ty(M.getContext()), Object.How), int64(), true);
  return Term{arithmetic(TALLY_EXPR_CHOICE, {arithmetic(TALLY_EXPR_BIT_AND, {Flags, integer(1)}),
                                             Pointer(offset(Object.How, integer(PointerOffset))),
                                             offset(Object.How, integer(InlineOffset))})};
}

Term TermBuilder::text(Term String, Code Limit, const tally_expr &Syntax) {
  const Term Written = String;
  const Code Most = integer(TALLY_MAX_TEXT);
  Limit = Limit
              ? arithmetic(TALLY_EXPR_MAX, {arithmetic(TALLY_EXPR_MIN, {Limit, Most}), integer(0)})
              : Most;
  const DIDerivedType *Pointer = asPointerOrReference(String.Declared);
  if (Pointer && (asRecord(Pointer->getBaseType()) || asArray(Pointer->getBaseType())))
    String = pointee(String, *Syntax.left);

  const Type *Stored = String.InMemory ? String.Stored : String.How->Result;
  const DICompositeType *Array = asArray(String.Declared);
  std::optional<Term> Start;
  uint64_t Room = 0;
  if (asRecord(String.Declared)) {
    Start = libraryString(String, Limit, Syntax);
  } else if (Array && isCharacter(elementType(*Array, M))) {
    Start = Term{String.How};
    Room = trustedCount(*Array);
  } else if (hasOneDimensionOfScalars(Stored) && Stored->getArrayElementType()->isIntegerTy(8)) {
    Start = Term{String.How};
    Room = Stored->getArrayNumElements();
  } else if (Pointer ? !unqualified(Pointer->getBaseType()) || isCharacter(Pointer->getBaseType())
                     : !String.Declared && Stored && Stored->isPointerTy()) {
    Start = load(String, *Syntax.left);
  }
  if (!Start)
    return failType(Written, *Syntax.left,
                    ", but str( ) takes a pointer to or an array of char, a std::string or a "
                    "std::string_view");
  if (Room != 0)
    Limit = arithmetic(TALLY_EXPR_MIN, {Limit, integer(int64_t(Room))});
  return {step(Computation::Text, nullptr, {convert(Start->How, address(), true), Limit})};
}

} // namespace tally
