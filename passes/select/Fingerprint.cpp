// A hash is a sum over instructions of the operation and the names and constants that it uses. So
// it is blind to types, to lines, to the function's own name and to how the front end divides
// blocks, and seldom depends on -O or on LLVM's version.
#include "select/Fingerprint.h"

#include "llvm/Support/xxhash.h"

namespace tally {
namespace {

constexpr unsigned DeepestOperand = 5;

uint64_t mix(uint64_t Hash, uint64_t Word) {
  Hash = (Hash ^ Word) * TALLY_HASH_FACTOR;
  return Hash ^ Hash >> 29;
}

/// Never 0, which stands for no hash.
uint32_t narrow(uint64_t Hash, unsigned Bits) {
  return std::max<uint32_t>(tally_hash_of(Hash, int(Bits)), 1);
}

/// clang numbers the variables and fields that share a name.
uint64_t hashOfName(StringRef Name) { return xxHash64(Name.rtrim("0123456789")); }

/// `push_back` for `std::vector<int>::push_back`, so that a renamed class changes no hash.
StringRef unqualified(StringRef Name) {
  size_t Start = 0;
  int Depth = 0;
  for (size_t Index = 0; Index < Name.size(); ++Index) {
    Depth += (Name[Index] == '<') - (Name[Index] == '>');
    if (Name[Index] == ':' && Depth == 0)
      Start = Index + 1;
  }
  return Name.drop_front(Start).split('<').first;
}

/// The front end's own variables come and go with the flags.
bool isUsersVariable(const Value &Address) {
  StringRef Name = Address.getName().rtrim("0123456789");
  Name.consume_back(".addr");
  return !Name.contains('.') && Name != "retval";
}

bool isWritten(const Instruction &I) {
  if (const Value *Address = getLoadStorePointerOperand(&I))
    return !isa<AllocaInst>(Address) || isUsersVariable(*Address);
  if (isa<CallBase>(I))
    return !isa<IntrinsicInst>(I) || isa<MemIntrinsic>(I);
  return isa<BinaryOperator, CmpInst>(I);
}

} // namespace

uint64_t Fingerprints::ofOperand(const Instruction &User, const Value &Operand) {
  if (const auto *Number = dyn_cast<ConstantInt>(&Operand)) {
    const uint64_t Bits = Number->getValue().sextOrTrunc(32).getZExtValue();
    // `assert` and macros that log pass their line to a function.
    const auto *Call = dyn_cast<CallBase>(&User);
    const DebugLoc &Where = User.getDebugLoc();
    return Call && (Call->doesNotReturn() || (Where && Where.getLine() == Bits)) ? 0 : Bits + 1;
  }
  if (const auto *Callee = dyn_cast<Function>(&Operand))
    return Callee == &F ? 0 : xxHash64(unqualified(Names.of(*Callee).Short));
  // The name of a static variable holds that of its function, before a dot or in its mangling.
  if (const auto *Global = dyn_cast<GlobalVariable>(&Operand))
    return Global->hasPrivateLinkage() || startsWith(Global->getName(), "_ZZ")
               ? 0
               : hashOfName(Global->getName().substr(Global->getName().rfind('.') + 1));
  return isa<AllocaInst, GetElementPtrInst>(Operand) && isUsersVariable(Operand)
             ? hashOfName(Operand.getName())
             : 0;
}

uint64_t Fingerprints::ofInstruction(const Instruction &I) {
  if (!isWritten(I))
    return 0;
  // LLVM's versions number the opcodes differently.
  uint64_t Hash = xxHash64(isa<CallBase>(I) ? "call" : I.getOpcodeName());
  if (const auto *Test = dyn_cast<ICmpInst>(&I))
    Hash = mix(Hash, Test->getUnsignedPredicate());
  for (const Value *Operand : I.operands())
    if (const uint64_t Word = ofOperand(I, *Operand))
      Hash = mix(Hash, Word);
  return Hash;
}

uint64_t Fingerprints::ofExpression(const Value *Root, unsigned Depth) {
  const auto *I = dyn_cast<Instruction>(Root);
  if (!I || Depth > DeepestOperand)
    return 0;
  uint64_t Hash = ofInstruction(*I);
  for (const Value *Operand : I->operands())
    Hash += ofExpression(Operand, Depth + !isa<CastInst>(I));
  return Hash;
}

uint64_t Fingerprints::ofBlocks(ArrayRef<const BasicBlock *> Blocks) {
  uint64_t Hash = 0;
  for (const BasicBlock *Block : Blocks) {
    auto [Known, IsNew] = ByBlock.try_emplace(Block);
    if (IsNew)
      for (const Instruction &I : *Block)
        Known->second += ofInstruction(I);
    Hash += Known->second;
  }
  return Hash;
}

uint32_t Fingerprints::ofSite(const Site &At) {
  uint64_t Head = 0, Body = 0;
  bool HoldsLoop = false;
  if (At.Extent) {
    const LoopExtent Loop = At.Extent();
    Head = ofBlocks(Loop.Control);
    Body = ofBlocks(Loop.Body);
    HoldsLoop = Loop.HoldsLoop;
  } else if (At.At) {
    Head = ofExpression(At.At, 0);
    Body = ofBlocks(At.Successor ? At.At->getSuccessor(0) : At.At->getParent());
  }
  return (HoldsLoop ? TALLY_SITE_HOLDS_LOOP : 0) |
         narrow(Head, TALLY_SITE_HASH_BITS) << TALLY_SITE_HASH_BITS |
         narrow(Body, TALLY_SITE_HASH_BITS);
}

tally_fingerprint Fingerprints::of(const Site &At, bool Numbered) {
  if (!Whole) {
    uint64_t Hash = 0;
    for (const BasicBlock &Block : F)
      Hash += ofBlocks(&Block);
    Whole = narrow(Hash, TALLY_FUNCTION_HASH_BITS);
  }
  return {Whole, Numbered ? ofSite(At) : 0};
}

} // namespace tally
