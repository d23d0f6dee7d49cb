// `call:` and `icall:`.
#include "select/Api.h"
#include "select/CompilerGenerated.h"
#include "select/Points.h"

#include "llvm/ADT/StringSwitch.h"

namespace tally {
namespace {

/// The library function that an intrinsic stands for, or nothing.
std::string libraryName(const CallBase &Call, StringRef Intrinsic) {
  StringRef Base = Intrinsic.drop_front(StringRef("llvm.").size()).split('.').first;
  if (Base == "memcpy" || Base == "memmove" || Base == "memset")
    return Base.str();

  static constexpr StringLiteral Math[] = {
      "acos",   "asin",    "atan",  "atan2", "ceil", "copysign", "cos",    "cosh",  "exp",
      "exp10",  "exp2",    "fabs",  "floor", "fma",  "fmax",     "fmin",   "frexp", "ldexp",
      "llrint", "llround", "log",   "log10", "log2", "lrint",    "lround", "modf",  "nearbyint",
      "pow",    "rint",    "round", "sin",   "sinh", "sqrt",     "tan",    "tanh",  "trunc"};
  Base = StringSwitch<StringRef>(Base).Case("maxnum", "fmax").Case("minnum", "fmin").Default(Base);
  if (!is_contained(Math, Base))
    return "";
  const Type *Operand = Call.getArgOperand(0)->getType()->getScalarType();
  return (Base + (Operand->isDoubleTy() ? "" : Operand->isFloatTy() ? "f" : "l")).str();
}

/// Undoes what glibc's headers and clang do to the name that the source has.
StringRef plainName(StringRef Name) {
  if (Name.consume_back(".inline") || Name.consume_front("__isoc99_") ||
      Name.consume_front("__isoc23_"))
    return Name;
  if (startsWith(Name, "__") && Name.consume_back("_chk"))
    return Name.drop_front(2);
  return Name;
}

/// The flag and the object size that a fortified printf takes: the first's index, and how many.
std::pair<unsigned, unsigned> fortifyArguments(StringRef Name) {
  if (!startsWith(Name, "__") || !endsWith(Name, "_chk"))
    return {0, 0};
  Name = plainName(Name);
  Name.consume_front("v");
  using Range = std::pair<unsigned, unsigned>;
  if (Name == "printf" || Name == "wprintf")
    return {0, 1};
  if (Name == "snprintf" || Name == "swprintf")
    return {2, 2};
  if (Name == "sprintf")
    return {1, 2};
  return endsWith(Name, "printf") || Name == "syslog" ? Range{1, 1} : Range{0, 0};
}

template <typename Visitor> void forEachCall(const Search &S, Visitor Visit) {
  for (BasicBlock *Block : S.Blocks)
    for (Instruction &I : *Block)
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && !Call->isInlineAsm() && !isCompilerGenerated(I))
        Visit(*Call);
}

} // namespace

GlobalValue *directCallee(const CallBase &Call) {
  auto *Callee = dyn_cast<GlobalValue>(Call.getCalledOperand()->stripPointerCasts());
  return isa_and_nonnull<GlobalVariable>(Callee) ? nullptr : Callee;
}

bool isFortifyWrapper(const Function &F) {
  if (endsWith(F.getName(), ".inline"))
    return true;
  return F.hasAvailableExternallyLinkage() && F.hasFnAttribute(Attribute::AlwaysInline) &&
         any_of(instructions(F), [&](const Instruction &I) {
           const auto *Call = dyn_cast<CallBase>(&I);
           const GlobalValue *Callee = Call ? directCallee(*Call) : nullptr;
           return Callee && Callee != &F && plainName(Callee->getName()) == F.getName();
         });
}

SmallVector<unsigned, 8> sourceArguments(const CallBase &Call) {
  const GlobalValue *Callee = directCallee(Call);
  const auto [First, Count] = fortifyArguments(Callee ? Callee->getName() : "");
  SmallVector<unsigned, 8> Indices;
  for (unsigned Index = 0; Index < Call.arg_size(); ++Index)
    if (!Call.paramHasAttr(Index, Attribute::StructRet) &&
        (Index < First || Index >= First + Count))
      Indices.push_back(Index);
  return Indices;
}

void findCalls(const Search &S) {
  const Symbol &Caller = S.Names.of(S.F);
  StringMap<unsigned> Ordinals;
  forEachCall(S, [&](CallBase &Call) {
    const GlobalValue *Callee = directCallee(Call);
    if (!Callee || isTallyFunction(*Callee))
      return;
    const StringRef Linked = GlobalValue::dropLLVMManglingEscape(Callee->getName());
    const std::string Name =
        startsWith(Linked, "llvm.") ? libraryName(Call, Linked) : plainName(Linked).str();
    if (Name.empty())
      return;
    const Symbol &Target = S.Names.named(Name);
    if (!Caller.delegatesTo(Target))
      S.add(TALLY_POINT_CALL, ++Ordinals[Target.Full], &Call).Subject = &Target;
  });
}

void findIndirectCalls(const Search &S) {
  unsigned Ordinal = 0;
  forEachCall(S, [&](CallBase &Call) {
    if (!directCallee(Call))
      S.add(TALLY_POINT_ICALL, ++Ordinal, &Call);
  });
}

} // namespace tally
