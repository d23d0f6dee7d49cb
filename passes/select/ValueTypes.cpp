#include "select/ValueTypes.h"

#include "select/Points.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/CommandLine.h"

namespace tally {
namespace {

cl::opt<bool> SignsOption("tally-debug-signs", cl::init(true), cl::ZeroOrMore,
                          cl::desc("Let debug information make arguments and cases unsigned"));

/// Bounds the length of a chain of pointers that is followed.
constexpr unsigned MaxLinks = 64;

/// A place inside an object of a known type.
struct Position {
  const DIType *Object = nullptr;
  uint64_t Bit = 0;
};

/// The one type that a scalar of this size has at the position, or else null. A size of 0 asks for
/// the outermost struct that starts there.
const DIType *typeAt(Position At, uint64_t Bits) {
  const uint64_t Size = 8 * sizeInBytes(At.Object);
  if (const DICompositeType *Array = asArray(At.Object)) {
    const uint64_t Step = 8 * sizeInBytes(Array->getBaseType());
    return Step ? typeAt({Array->getBaseType(), At.Bit % Step}, Bits) : nullptr;
  }
  const DICompositeType *Record = asRecord(At.Object);
  if (At.Bit == 0 && (Bits == 0 || (!Record && Bits == Size)))
    return At.Object;
  if (!Record)
    return nullptr;
  SmallPtrSet<const DIType *, 2> Found;
  forEachField(*Record, [&](const FieldPath &Path) {
    const DIDerivedType &Field = *Path.back();
    uint64_t Start = 0;
    for (const DIDerivedType *Step : Path)
      Start += Step->getOffsetInBits();
    if (Field.isStaticMember() || At.Bit < Start || At.Bit - Start >= Field.getSizeInBits() ||
        any_of(Path, [](const DIDerivedType *Step) { return Step->isVirtual(); }))
      return;
    if (!Field.isBitField())
      Found.insert(typeAt({Field.getBaseType(), At.Bit - Start}, Bits));
    else if (At.Bit == Start && Bits == Field.getSizeInBits())
      Found.insert(Field.getBaseType());
  });
  Found.erase(nullptr);
  return Found.size() == 1 ? *Found.begin() : nullptr;
}

class TypeFinder {
public:
  TypeFinder(Function &F, Variables &Known) : F(F), Known(Known) {}

  const DIType *typeOf(Value *V);

private:
  Position locate(Value *Address);
  Position locateElement(GEPOperator &Element);
  const DIType *loadedType(Value *V);
  const DIType *resultType(CallBase &Call);

  Function &F;
  Variables &Known;
  unsigned Links = 0;
};

/// Any element of an array stands for its first.
Position TypeFinder::locateElement(GEPOperator &Element) {
  const DataLayout &Layout = F.getParent()->getDataLayout();
  Position At = locate(Element.getPointerOperand());
  const uint64_t Size = sizeInBytes(At.Object);
  Type *Indexed = Element.getSourceElementType();
  const uint64_t Stride = Indexed->isSized() ? uint64_t(Layout.getTypeAllocSize(Indexed)) : 0;
  // Otherwise the pointer was cast, and the object is not what its source type says.
  if (Size == 0 || (!asArray(At.Object) && At.Bit / 8 + Stride > Size) ||
      (Stride == 1 && Size != 1 && !Element.hasAllConstantIndices()))
    return {};
  for (auto Step = gep_type_begin(Element); Step != gep_type_end(Element); ++Step) {
    const auto *Index = dyn_cast<ConstantInt>(Step.getOperand());
    if (StructType *Struct = Step.getStructTypeOrNull())
      At.Bit += Layout.getStructLayout(Struct)->getElementOffsetInBits(Index->getZExtValue());
    else if (Index && Indexed->isIntegerTy(8) && Size != 1)
      At.Bit += 8 * Index->getZExtValue();
  }
  return At;
}

Position TypeFinder::locate(Value *Address) {
  if (++Links > MaxLinks)
    return {};
  if (auto *Cast = dyn_cast<BitCastOperator>(Address))
    return locate(Cast->getOperand(0));
  if (auto *Element = dyn_cast<GEPOperator>(Address))
    return locateElement(*Element);
  if (const auto *Storage = dyn_cast<GlobalVariable>(Address))
    return {Known.globals().typeOf(*Storage)};
  if (auto *Call = dyn_cast<IntrinsicInst>(Address); Call && Call->arg_size() == 1)
    return locate(Call->getArgOperand(0)); // a thread-local variable
  if (const Variable *Local = Known.of(F).at(Address))
    return {Local->Indirect ? pointerToType(Local->type(), Known.M) : Local->type()};
  if (const auto *Temporary = dyn_cast<AllocaInst>(Address))
    return {Known.globals().recordOf(Temporary->getAllocatedType())};
  const DIDerivedType *Pointer =
      isa<LoadInst, CallBase>(Address) ? asPointerOrReference(typeOf(Address)) : nullptr;
  return {Pointer ? Pointer->getBaseType() : nullptr};
}

/// Undoes the shifts and the mask that take a bit-field out of what was loaded.
const DIType *TypeFinder::loadedType(Value *V) {
  using namespace PatternMatch;
  uint64_t Bits = F.getParent()->getDataLayout().getTypeSizeInBits(V->getType()), Skipped = 0;
  Value *Inner = nullptr;
  const APInt *Number = nullptr;
  auto Peel = [&](StringRef Name, auto Pattern) {
    const bool Matches = startsWith(V->getName(), Name) && match(V, Pattern);
    V = Matches ? Inner : V;
    return Matches;
  };
  if (Peel("bf.clear", m_And(m_Value(Inner), m_APInt(Number))))
    Bits = Number->getActiveBits();
  if (Peel("bf.", m_Shr(m_Value(Inner), m_APInt(Number)))) {
    Skipped = Number->getZExtValue();
    Bits = std::min(Bits, Number->getBitWidth() - Skipped);
  }
  if (Peel("bf.shl", m_Shl(m_Value(Inner), m_APInt(Number))))
    Skipped -= Number->getZExtValue();
  auto *Load = dyn_cast<LoadInst>(V);
  const Position At = Load ? locate(Load->getPointerOperand()) : Position();
  return At.Object ? typeAt({At.Object, At.Bit + Skipped}, Bits) : nullptr;
}

/// The callee's own word or, for one in another file, the type of where the result is stored.
const DIType *TypeFinder::resultType(CallBase &Call) {
  if (const Function *Callee = definedCallee(Call))
    return returnTypeOf(*Callee);
  if (const DIDerivedType *Pointer =
          Call.isIndirectCall() ? asPointerOrReference(typeOf(Call.getCalledOperand())) : nullptr)
    if (const auto *Signature =
            dyn_cast_or_null<DISubroutineType>(unqualified(Pointer->getBaseType())))
      return Signature->getTypeArray().size() ? Signature->getTypeArray()[0] : nullptr;
  Value *Result = &Call;
  if (Result->hasOneUse() && isa<BitCastInst>(Result->user_back()))
    Result = Result->user_back();
  for (User *Use : Result->users())
    if (auto *Store = dyn_cast<StoreInst>(Use); Store && Store->getValueOperand() == Result)
      return typeAt(locate(Store->getPointerOperand()),
                    F.getParent()->getDataLayout().getTypeSizeInBits(Result->getType()));
  return nullptr;
}

const DIType *TypeFinder::typeOf(Value *V) {
  while (isa<ZExtInst, SExtInst, BitCastOperator>(V) ||
         (isa<TruncInst>(V) && startsWith(V->getName(), "bf.cast")))
    V = cast<User>(V)->getOperand(0);
  if (auto *Call = dyn_cast<CallBase>(V); Call && !isa<IntrinsicInst>(Call))
    return resultType(*Call);
  if (isa<LoadInst>(V) || V->getType()->isIntegerTy())
    return loadedType(V);
  const DIType *Object = V->getType()->isPointerTy() ? typeAt(locate(V), 0) : nullptr;
  // The address of a struct's first field is also the struct's, and the IR tells them apart.
  if (const auto *Element = dyn_cast<GEPOperator>(V); Element && Object) {
    Type *Addressed = Element->getResultElementType();
    if (F.getParent()->getDataLayout().getTypeAllocSize(Addressed) != sizeInBytes(Object))
      return nullptr;
  }
  return Object ? pointerToType(Object, Known.M) : nullptr;
}

} // namespace

bool takesSignsFromDebugInfo() { return SignsOption; }

const DIType *sourceTypeOf(Value &V, Function &F, Variables &Known) {
  return hasVariableInfo(F) ? TypeFinder(F, Known).typeOf(&V) : nullptr;
}

Value *structPassedIn(Value &Argument) {
  auto *Load = dyn_cast<LoadInst>(&Argument);
  Value *Address = Load ? Load->getPointerOperand() : nullptr, *Whole = nullptr;
  while (auto *Element = dyn_cast_or_null<GEPOperator>(Address)) {
    const auto *Pieces = dyn_cast<StructType>(Element->getSourceElementType());
    if (!startsWith(Element->getName(), "coerce.dive") && !(Pieces && Pieces->isLiteral()))
      break;
    Whole = Address = Element->getPointerOperand();
  }
  return Whole;
}

const DIType *returnTypeOf(const Function &F) {
  // Only optimised builds describe declarations, and a count must not depend on that.
  const DISubprogram *Source = F.isDeclaration() ? nullptr : F.getSubprogram();
  if (!Source || !Source->getType() || Source->getType()->getTypeArray().size() == 0)
    return nullptr;
  return Source->getType()->getTypeArray()[0];
}

Function *definedCallee(const CallBase &Call) {
  GlobalValue *Callee = directCallee(Call);
  auto *Body = Callee ? dyn_cast_or_null<Function>(Callee->getAliaseeObject()) : nullptr;
  return Body && !Body->isDeclarationForLinker() ? Body : nullptr;
}

bool isUnsignedValue(Value &V, Function &F) {
  if (V.getType()->isIntegerTy(1) || isa<ZExtInst>(V))
    return true;
  if (const auto *Call = dyn_cast<CallBase>(&V)) {
    const Function *Callee = definedCallee(*Call);
    return Call->hasRetAttr(Attribute::ZExt) ||
           (Callee && (Callee->hasRetAttribute(Attribute::ZExt) ||
                       (SignsOption && isUnsignedType(returnTypeOf(*Callee)))));
  }
  Value *Variable = isa<LoadInst>(V) ? cast<LoadInst>(V).getPointerOperand() : &V;
  const Argument *Passed = argumentIn(Variable);
  bool Unsigned = Passed && Passed->hasZExtAttr();
  if (SignsOption && hasVariableInfo(F))
    forEachVariable(F, [&](const DILocalVariable &Described, const Value *Location, auto &) {
      Unsigned |= Location == Variable && isUnsignedType(Described.getType());
    });
  return Unsigned;
}

} // namespace tally
