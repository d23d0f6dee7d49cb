#include "select/Scope.h"

#include "select/Api.h"
#include "select/LibraryNames.h"
#include "select/Points.h"
#include "select/ValueTypes.h"

#include "llvm/ADT/SetVector.h"

namespace tally {
namespace {

/// Whether a copy of its bytes is as good as the object.
bool isPlainData(const DIType *Type) {
  const DICompositeType *Record = asRecord(Type);
  return !Record || !Record->isTypePassByReference();
}

const DICompositeType *classOf(const Variable *This) {
  const DIDerivedType *Pointer = This ? asPointerOrReference(This->type()) : nullptr;
  return Pointer ? asRecord(Pointer->getBaseType()) : nullptr;
}

/// The field in which a lambda keeps the `this` of the function around it, or nothing.
FieldPath capturedThis(const DICompositeType &Closure) {
  const FieldPath Path = findField(Closure, "this");
  return Path.empty() ? findField(Closure, "__this") : Path;
}

/// A struct that the IR holds as values.
Term assemble(TermBuilder &Terms, const DIType *Declared, ArrayRef<Code> Pieces,
              ArrayRef<uint64_t> Offsets) {
  Type *Address = pointerTo(Type::getInt8Ty(Declared->getContext()));
  return Terms.object(Terms.step(Computation::Assemble, Address, Pieces,
                                 [&](Computation &Made) {
                                   Made.Size = sizeInBytes(Declared);
                                   Made.Offsets.assign(Offsets.begin(), Offsets.end());
                                 }),
                      Declared);
}

} // namespace

SiteScope::SiteScope(Variables &Known, TermBuilder &Terms, const tally_rule &Rule, Function &F,
                     const Site &At, Phase When, bool FiresAtEnd)
    : Known(Known), Terms(Terms), Rule(Rule), F(F), At(At), When(When), FiresAtEnd(FiresAtEnd),
      Call(At.call()), Owner(ownerOfParameters(F, At)) {}

Function *SiteScope::ownerOfParameters(Function &F, const Site &At) {
  if (!At.call())
    return &F;
  return isa<CallBase>(At.At) ? definedCallee(*cast<CallBase>(At.At)) : nullptr;
}

/// Null if a call passes too few, as one without a prototype may.
Value *SiteScope::passed(unsigned Argument) const {
  if (!Call)
    return F.getArg(Argument);
  const unsigned Count =
      isa<CallBase>(Call) ? cast<CallBase>(Call)->arg_size() : Call->getNumOperands();
  return Argument < Count ? Call->getOperand(Argument) : nullptr;
}

/// As it was on entry. Only a class that cannot be copied is read when the rule fires.
Term SiteScope::parameter(const Variable &Named, bool AtCall, const tally_expr &Syntax) {
  SmallVector<Code, 2> Pieces;
  SmallVector<uint64_t, 2> Offsets;
  for (const Variable::Piece Part : Named.Pieces) {
    Value *Source = AtCall ? passed(Part.Argument) : F.getArg(Part.Argument);
    if (!Source)
      return Terms.fail(Mistake::Absent, Syntax, "the call does not pass " + Terms.quoted(Syntax));
    Pieces.push_back(Terms.given(Source));
    Offsets.push_back(Part.Offset);
  }
  if (!asRecord(Named.type())) {
    Term Scalar = Terms.value(Pieces[0], Named.type());
    Scalar.Unsigned |= (AtCall ? Owner : &F)->getArg(Named.Pieces[0].Argument)->hasZExtAttr();
    return Scalar;
  }
  if (When != Phase::Source)
    return Terms.fail(Mistake::Unavailable, Syntax,
                      "after optimisation, a struct that is passed by value cannot be read");
  if (!Named.PassedByAddress)
    return assemble(Terms, Named.type(), Pieces, Offsets);
  Term Object = Terms.object(Pieces[0], Named.type());
  if (isPlainData(Named.type()))
    Object.How = Terms.step(Computation::CopyOnEntry, Object.How->Result, Object.How,
                            [&](Computation &Made) {
                              Made.Size = sizeInBytes(Named.type());
                              Made.Source = AtCall ? Call : nullptr;
                            });
  return Object;
}

/// Without the callee's parameters, an argument has the type of what the caller passes.
Term SiteScope::objectOfCaller(unsigned Argument, const tally_expr &Syntax) {
  Value *Whole = structPassedIn(*passed(Argument)), *Source = Whole ? Whole : passed(Argument);
  const DIType *Declared = sourceTypeOf(*Source, F, Known);
  const auto *RealCall = dyn_cast<CallBase>(Call);
  const auto *Slot = dyn_cast<AllocaInst>(Source->stripPointerCasts());
  const bool IsObject = Whole || (Slot && Slot->getAllocatedType()->isStructTy()) ||
                        (RealCall && RealCall->getParamDereferenceableBytes(Argument) > 1);
  if (!Declared && Slot && At.Subject)
    if (const DIType *Record = Known.globals().recordOf(Slot->getAllocatedType(), At.Subject->Full))
      Declared = pointerToType(Record, Known.M);
  // It must not be taken for a pointer to text.
  if (!Declared && IsObject)
    return Terms.fail(Mistake::Unavailable, Syntax,
                      "this file does not say which type " + Terms.quoted(Syntax) + " has");
  return Terms.value(Terms.given(Source), Declared);
}

Term SiteScope::argument(const tally_expr &Syntax, bool AsObject) {
  SmallVector<unsigned, 8> Indices;
  if (Call)
    Indices = sourceArguments(*Call);
  else if (At.Holder->isPart())
    return Terms.fail(Mistake::Unavailable, Syntax,
                      "the code was outlined, and does not have the function's arguments");
  else
    for (const Argument &Passed : F.args())
      if (!Passed.hasStructRetAttr())
        Indices.push_back(Passed.getArgNo());
  if (uint64_t(Syntax.number) >= Indices.size())
    return Terms.fail(
        Mistake::Absent, Syntax,
        "there is no " + Terms.quoted(Syntax) +
            (Indices.empty() ? "" : "; the last is arg" + std::to_string(Indices.size() - 1)));

  const unsigned Index = Indices[Syntax.number];
  const Variable *Named = Owner ? Known.of(*Owner).parameterIn(Index) : nullptr;
  if (Named && AsObject)
    return parameter(*Named, Call, Syntax);
  if (Call && !Named && AsObject && When == Phase::Source)
    return objectOfCaller(Index, Syntax);
  Term Raw{Terms.given(passed(Index))};
  if (Named && !asRecord(Named->type()))
    Raw.Declared = Named->type();
  else if (!Named && Call && When == Phase::Source)
    Raw.Declared = sourceTypeOf(*passed(Index), F, Known);
  auto *RealCall = dyn_cast_or_null<CallBase>(Call);
  Raw.Unsigned = (RealCall ? RealCall->paramHasAttr(Index, Attribute::ZExt)
                           : !Call && F.getArg(Index)->hasZExtAttr()) ||
                 (Named && takesSignsFromDebugInfo() && isUnsignedType(Raw.Declared));
  return Raw;
}

Term SiteScope::result(const tally_expr &Syntax, bool AsObject) {
  auto *RealCall = dyn_cast_or_null<CallBase>(Call);
  auto EndsInTailCall = [](const BasicBlock &Block) { return Block.getTerminatingMustTailCall(); };
  const char *Refusal = nullptr;
  if (Call && !RealCall)
    Refusal = "the call has become a single instruction";
  else if (Call ? RealCall->isMustTailCall() : any_of(F, EndsInTailCall))
    Refusal = Call ? "nothing may follow a musttail call"
                   : "it returns through a musttail call, which nothing may follow";
  else if (!Call && F.isPresplitCoroutine())
    Refusal = "a coroutine has no one result";
  if (Refusal)
    return Terms.fail(Mistake::Unavailable, Syntax, Refusal);

  Term Raw{Terms.given(RealCall, F.getReturnType())};
  Raw.Declared = Owner                   ? returnTypeOf(*Owner)
                 : When == Phase::Source ? sourceTypeOf(*Call, F, Known)
                                         : nullptr;
  Raw.Unsigned = (RealCall && RealCall->hasRetAttr(Attribute::ZExt)) ||
                 (Owner && (Owner->hasRetAttribute(Attribute::ZExt) ||
                            (takesSignsFromDebugInfo() && isUnsignedType(Raw.Declared))));
  if (!Raw.Declared && Raw.How->Result->isVoidTy())
    return Terms.fail(Mistake::Absent, Syntax, "the result is void");
  if (!AsObject || !asRecord(Raw.Declared))
    return Raw;
  if (!Raw.How->Result->isVoidTy())
    return assemble(Terms, Raw.Declared, Raw.How, 0);
  const bool HasSlot = Call ? RealCall->hasStructRetAttr() : F.hasStructRetAttr();
  return HasSlot ? Terms.object(Terms.given(passed(0)), Raw.Declared)
                 : Terms.failType(Raw, Syntax, ", which holds nothing");
}

Term SiteScope::delta(const tally_expr &Syntax) {
  if (At.Api->ValueIndex == ApiFunction::None)
    return Terms.fail(Mistake::Absent, Syntax, At.Api->Name + " takes no value");
  return {Terms.given(cast<CallBase>(At.At)->getArgOperand(At.Api->ValueIndex))};
}

/// A name at a call means the callee's parameter first. If the callee is in another of the
/// program's files its parameters are unknown, and a variable of the caller must not stand in.
bool SiteScope::seesCaller(Reading How) const {
  const auto *RealCall = dyn_cast_or_null<CallBase>(Call);
  if (How.Now || Owner || !RealCall || At.Point == TALLY_POINT_ICALL)
    return true;
  return isa<IntrinsicInst>(RealCall) || Known.isLibraryFunction(At.Subject->Mangled) ||
         Known.isLibraryFunction(At.Subject->Full);
}

SmallVector<const Variable *, 8> SiteScope::localsInScope(Reading How) {
  const bool AtEnd = At.Point == TALLY_POINT_EXIT || FiresAtEnd;
  // before( ) looks back to the start of a call, of a visit to a loop, or else of the function.
  const bool AtStart = How.Before ? !Call && !(At.Extent && AtEnd) : !At.At && !AtEnd;
  if (AtStart || When != Phase::Source || !seesCaller(How))
    return {};
  return Known.of(F).inScope(At.At ? At.Where : nullptr);
}

Term SiteScope::local(const Variable &Named, const tally_expr &Syntax) {
  const auto *Slot = dyn_cast_or_null<AllocaInst>(Named.Address);
  const bool IsParameter = !Named.Pieces.empty();
  if (!Named.Address)
    return Terms.fail(Mistake::Unavailable, Syntax, Terms.quoted(Syntax) + " is kept nowhere");
  Code Address = Terms.given(Named.Address);
  if (At.At) {
    const bool DeclaredHere = !At.Where || Named.Source->getLine() >= At.Where->getLine();
    Instruction &Place = At.Successor ? At.At->getSuccessor(*At.Successor)->front() : *At.At;
    if ((DeclaredHere || Named.Indirect) && !Known.of(F).isWrittenBefore(Named, Place))
      return IsParameter ? parameter(Named, false, Syntax)
                         : Terms.fail(Mistake::Unavailable, Syntax,
                                      Terms.quoted(Syntax) + " has no value yet, since the rule " +
                                          "fires before the code that declares it");
  } else if (Slot && !Named.Indirect) {
    if (!Slot->isStaticAlloca() || !isPlainData(Named.type()))
      return Terms.fail(Mistake::Unavailable, Syntax,
                        Terms.quoted(Syntax) + " has been destroyed by the function's end");
    Address = Terms.step(Computation::WasSet, Address->Result, Address);
  }
  if (Named.Indirect)
    Address = Terms.load(Terms.object(Address, pointerToType(Named.type(), Known.M)), Syntax).How;
  return Terms.object(Address, Named.type());
}

/// `this`, a member of its class, or a variable that a lambda has captured.
std::optional<Term> SiteScope::member(Function &Holder, bool AtCall, const tally_expr &Syntax) {
  const Variable *This = Known.of(Holder).parameter("this");
  const DICompositeType *Class = classOf(This);
  if (!Class)
    return std::nullopt;
  const bool IsThis = StringRef(Syntax.name) == "this";
  Term Object = parameter(*This, AtCall, Syntax);
  if (const FieldPath Outer = capturedThis(*Class);
      !Outer.empty() && (IsThis || findField(*Class, Syntax.name).empty())) {
    std::string Name = Outer.back()->getName().str();
    tally_expr Capture = Syntax;
    Capture.name = Name.data();
    Object = Terms.field(Object, Capture);
    const DIDerivedType *Pointer = asPointerOrReference(Object.Declared);
    Class = asRecord(Pointer ? Pointer->getBaseType() : Object.Declared);
  }
  if (IsThis)
    return Object;
  if (Class && !findField(*Class, Syntax.name).empty())
    return Terms.field(Object, Syntax);
  return std::nullopt;
}

// A parameter's name is its value on entry, as in the first release, even if a local hides it.
std::optional<Term> SiteScope::variableOfSite(const tally_expr &Syntax, Reading How) {
  if (!seesCaller(How))
    return std::nullopt;
  const Variable *Passed = Known.of(F).parameter(Syntax.name);
  const bool IsThis = StringRef(Syntax.name) == "this";
  if (!IsThis && (How.Now || !Passed))
    for (const Variable *Each : localsInScope(How))
      if (Each->name() == Syntax.name)
        return local(*Each, Syntax);
  if (Passed && !IsThis)
    return parameter(*Passed, false, Syntax);
  if (std::optional<Term> Member = member(F, false, Syntax))
    return Member;
  return Passed ? std::optional(parameter(*Passed, false, Syntax)) : std::nullopt;
}

std::optional<Term> SiteScope::global(const tally_expr &Syntax, const DIType *Expected) {
  const StringRef Name = Syntax.name;
  LLVMContext &Context = F.getContext();
  if (Name == "true" || Name == "false" || Name == "NULL" || Name == "nullptr")
    return Term{Terms.given(ConstantInt::get(Type::getInt64Ty(Context), Name == "true"))};
  if (!hasVariableInfo(F))
    return std::nullopt;
  const DIScope *From = At.Where ? At.Where->getScope() : F.getSubprogram();
  auto Found = Known.globals().find(Name, From, asEnum(Expected));
  if (Found.empty() && Call && Owner)
    Found = Known.globals().find(Name, Owner->getSubprogram(), nullptr);
  if (Found.empty())
    return std::nullopt;
  if (Found.size() > 1)
    return Terms.fail(Mistake::Wrong, Syntax,
                      Terms.quoted(Syntax) + " could be " + Found[0]->Qualifier + "::" + Name +
                          " or " + Found[1]->Qualifier + "::" + Name);
  if (Found[0]->Storage && When != Phase::Source)
    return Terms.fail(Mistake::Unavailable, Syntax,
                      "after optimisation, only parameters and what they point to can be read");
  return Terms.global(*Found[0]);
}

Term SiteScope::unknown(const tally_expr &Syntax, Reading How) {
  const std::string Message = "there is no " + Terms.quoted(Syntax);
  if (!hasVariableInfo(F))
    return Terms.fail(Mistake::Unavailable, Syntax,
                      Message + ", as the function was compiled without -g");
  if (!seesCaller(How))
    return Terms.fail(
        Mistake::Unavailable, Syntax,
        "the callee is not defined here, so its parameters have no names; write argN, "
        "or now(" +
            StringRef(Syntax.name) + ") for a variable of the caller");
  SetVector<StringRef> Names;
  for (Function *Holder : {Owner, &F}) {
    if (!Holder)
      continue;
    for (const Variable *Each : Known.of(*Holder).parameters())
      Names.insert(Each->name());
    if (const DICompositeType *Class = classOf(Known.of(*Holder).parameter("this")))
      forEachField(*Class, [&](const FieldPath &Path) {
        if (!Path.back()->isArtificial())
          Names.insert(Path.back()->getName());
      });
  }
  for (const Variable *Each : localsInScope(How))
    Names.insert(Each->name());
  Names.remove("");

  std::vector<StringRef> Likely(Names.begin(), Names.end());
  append_range(Likely,
               std::array<StringRef, 10>{"ret", "trips", "delta", TALLY_ELAPSED, "caller", "stack",
                                         "arg0", "arg1", "arg2", Known.nearestGlobal(Syntax.name)});
  for (const tally_breakdown &By : ArrayRef<tally_breakdown>(Rule.breakdowns, Rule.breakdown_count))
    for (const tally_by_info &Key : tally_by_keys)
      if (By.value.tree == &Syntax && Key.name)
        Likely.emplace_back(Key.name);
  const StringRef Nearest = nearestName(Syntax.name, Likely);
  const size_t Start = Syntax.column - Rule.position.column;
  if (StringRef(Rule.text).take_front(Start).take_back(3).drop_front() == "=\"")
    return Terms.fail(Mistake::Misspelt, Syntax,
                      Message + "; to compare text, write str(X)==\"" + Syntax.name + "\"");
  // Any short name is near some other.
  constexpr size_t ShortestSlip = 4;
  return Terms.fail(Nearest.size() < ShortestSlip ? Mistake::Absent : Mistake::Misspelt, Syntax,
                    Message +
                        adviceOn(Syntax.name, Nearest.empty() ? Names.getArrayRef() : Nearest));
}

Term SiteScope::name(const tally_expr &Syntax, Reading How, const DIType *Expected) {
  std::optional<Term> Found;
  if (Call && Owner && !How.Now) {
    const Variable *Passed = Known.of(*Owner).parameter(Syntax.name);
    Found = Passed ? parameter(*Passed, true, Syntax) : member(*Owner, true, Syntax);
  }
  if (!Found)
    Found = variableOfSite(Syntax, How);
  if (!Found)
    Found = global(Syntax, Expected);
  return Found ? Terms.referent(*Found, Syntax) : unknown(Syntax, How);
}

} // namespace tally
