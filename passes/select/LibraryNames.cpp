// IR keeps only the symbol of a function that is declared with an asm label, so the C library's
// labels are known by their form.
#include "select/LibraryNames.h"

#include "llvm/ADT/StringSwitch.h"

namespace tally {
namespace {

bool isListed(StringRef Words, StringRef Word) { return Words.contains((" " + Word + " ").str()); }

/// Those that -D_FILE_OFFSET_BITS=64 gives a "64".
constexpr StringLiteral LargeFileFunctions =
    " aio_cancel aio_error aio_fsync aio_read aio_return aio_suspend aio_write alphasort creat"
    " fallocate fcntl fgetpos fopen freopen fseeko fsetpos fstat fstatat fstatfs fstatvfs ftello"
    " ftruncate fts_children fts_close fts_open fts_read fts_set ftw getdirentries getrlimit glob"
    " globfree lio_listio lockf lseek lstat mkostemp mkostemps mkstemp mkstemps mmap nftw open"
    " openat posix_fadvise posix_fallocate pread preadv preadv2 prlimit pwrite pwritev pwritev2"
    " readdir readdir_r scandir scandirat sendfile setrlimit stat statfs statvfs tmpfile truncate"
    " versionsort ";

/// Those that have an intrinsic of the same name, with `f` and `l` forms.
constexpr StringLiteral MathFunctions =
    " acos asin atan atan2 ceil copysign cos cosh exp exp10 exp2 fabs floor fma fmax fmaximum_num"
    " fmin fminimum_num fmod frexp ldexp llrint llround log log10 log2 lrint lround modf nearbyint"
    " pow rint round roundeven sin sincos sinh sqrt tan tanh trunc ";

std::string mathFunction(StringRef Operation, const Type &Operand) {
  const StringRef Name = StringSwitch<StringRef>(Operation)
                             .Case("maxnum", "fmax")
                             .Case("minnum", "fmin")
                             .Case("maximumnum", "fmaximum_num")
                             .Case("minimumnum", "fminimum_num")
                             .Case("frem", "fmod")
                             .Default(Operation);
  if (!isListed(MathFunctions, Name))
    return "";
  return (Name + (Operand.isDoubleTy() ? "" : Operand.isFloatTy() ? "f" : "l")).str();
}

/// clang names the memory of every variable, and gives it a count only for a variable-length array.
bool isAllocaCall(const Instruction &I) {
  const auto *Slot = dyn_cast<AllocaInst>(&I);
  return Slot && !Slot->hasName() && Slot->getParent()->hasName() &&
         Slot->getAllocatedType()->isIntegerTy(8) && Slot->getDebugLoc();
}

/// From glibc 2.40 on, clang's wrappers are overloads that are also passed their buffers' sizes.
bool takesObjectSizes(const Function &F) {
  return F.getName().contains("pass_object_size") ||
         F.getName().contains("pass_dynamic_object_size");
}

/// The flag and the object size that a fortified printf takes: the first's index, and how many.
std::pair<unsigned, unsigned> fortifyArguments(StringRef Name) {
  if (!startsWith(Name, "__") || !endsWith(Name, "_chk"))
    return {0, 0};
  Name = undecorated(Name);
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

const Function *calledFunction(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call ? dyn_cast<Function>(Call->getCalledOperand()->stripPointerCasts()) : nullptr;
}

} // namespace

StringRef undecorated(StringRef Symbol) {
  if (Symbol.consume_back(".inline") || Symbol.consume_front("__isoc99_") ||
      Symbol.consume_front("__isoc23_"))
    return Symbol;
  return startsWith(Symbol, "__") && Symbol.consume_back("_chk") ? Symbol.drop_front(2) : Symbol;
}

std::string redirectedFrom(StringRef Symbol, const Module &M) {
  if (Symbol == "_setjmp" || Symbol == "__sigsetjmp")
    return Symbol.ltrim('_').str();
  if (Symbol == "ntp_gettimex")
    return "ntp_gettime";
  for (const StringRef Standard : {"__xpg_", "__posix_", "__sysv_"})
    if (Symbol.consume_front(Standard))
      return Symbol.str();

  StringRef Name = Symbol;
  const bool IsInternal = Name.consume_front("__");
  const bool IsFortifiedOpen = IsInternal && Name.contains("open") && Name.consume_back("_2");
  // On 32-bit machines -D_TIME_BITS=64 gives `__stat64_time64` and `__localtime64_r`.
  const bool HasWideTime =
      IsInternal && M.getDataLayout().getPointerSize() == 4 && Name.contains("64");
  if (HasWideTime)
    Name.consume_back("_time64");
  const auto [Before, After] = Name.split("64");
  const std::string Plain = (Before + After).str();
  const bool IsLargeFile = !IsInternal && isListed(LargeFileFunctions, Plain);
  return IsFortifiedOpen || HasWideTime || IsLargeFile ? Plain : Symbol.str();
}

std::string loweredFunction(const Instruction &I) {
  if (isAllocaCall(I))
    return "alloca";
  if (I.getOpcode() == Instruction::FRem)
    return mathFunction("frem", *I.getType());
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call || Call->arg_size() == 0)
    return "";
  StringRef Operation = Call->getCalledFunction()->getName().split('.').second;
  Operation.consume_front("experimental.constrained.");
  Operation = Operation.split('.').first;
  const Type &Operand = *Call->getArgOperand(0)->getType();
  if (Operation == "memcpy" || Operation == "memmove" || Operation == "memset")
    return Operation.str();
  if (Operation == "abs")
    return Operand.isIntegerTy(32) ? "abs" : Operand.isIntegerTy(64) ? "labs" : "";
  return mathFunction(Operation, *Operand.getScalarType());
}

bool isFortifyWrapper(const Function &F) {
  if (endsWith(F.getName(), ".inline"))
    return true;
  if (!F.hasFnAttribute(Attribute::AlwaysInline) ||
      (!F.hasAvailableExternallyLinkage() && !takesObjectSizes(F)))
    return false;
  if (F.getName() == "bzero" || F.getName() == "bcopy")
    return true; // These check by calling memset and memmove.
  return any_of(instructions(F), [&](const Instruction &I) {
    const Function *Callee = calledFunction(I);
    if (!Callee || Callee == &F || !startsWith(Callee->getName(), "__"))
      return false;
    const StringRef Checked = Callee->getName();
    return takesObjectSizes(F) ? endsWith(Checked, "_chk") || endsWith(Checked, "_2")
                               : undecorated(Checked) == F.getName();
  });
}

SmallVector<unsigned, 8> sourceArguments(const Instruction &Call) {
  const auto *Real = dyn_cast<CallBase>(&Call);
  if (!Real)
    return to_vector<8>(seq(0U, Call.getNumOperands()));
  const Function *Callee = calledFunction(Call);
  const auto [First, Count] = fortifyArguments(Callee ? Callee->getName() : "");
  auto IsObjectSize = [&](unsigned Index) {
    return Callee && takesObjectSizes(*Callee) && Index > 0 && Index < Callee->arg_size() &&
           !Callee->getArg(Index)->hasName() && Callee->getArg(Index - 1)->hasName();
  };
  SmallVector<unsigned, 8> Indices;
  for (unsigned Index = 0; Index < Real->arg_size(); ++Index)
    if (!Real->paramHasAttr(Index, Attribute::StructRet) && !IsObjectSize(Index) &&
        (Index < First || Index >= First + Count))
      Indices.push_back(Index);
  return Indices;
}

} // namespace tally
