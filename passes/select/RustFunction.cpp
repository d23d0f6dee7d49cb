#include "select/RustFunction.h"

#include "select/Points.h"
#include "select/SourceOrder.h"
#include "select/SourceTypes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/CFG.h"

namespace tally {
namespace {

/// rustc also gives locations to the stores and the lifetime markers that only some profiles have.
bool showsPlace(const Instruction &I) {
  return I.getDebugLoc() && !isa<StoreInst, GetElementPtrInst, IntrinsicInst, UnreachableInst>(I);
}

/// rustc lays blocks out as it first needs them, so the code after a loop may come before its body.
std::vector<BasicBlock *> byLocation(Function &F) {
  std::vector<std::pair<std::pair<unsigned, unsigned>, BasicBlock *>> Placed;
  for (BasicBlock &Block : F) {
    std::pair<unsigned, unsigned> Last;
    for (const Instruction &I : make_filter_range(Block, showsPlace))
      Last = std::max(Last, {I.getDebugLoc().getLine(), I.getDebugLoc().getCol()});
    Placed.emplace_back(Last, &Block);
  }
  stable_sort(drop_begin(Placed), less_first());
  const auto Blocks = make_second_range(Placed);
  return {Blocks.begin(), Blocks.end()};
}

/// A drop flag is a temporary that says whether a variable has yet to be moved. Unlike the value of
/// `a && b` or of `matches!`, it is first set when the function starts.
bool isDropFlag(const Value *Condition) {
  const auto *Bit = dyn_cast<TruncInst>(Condition);
  const auto *Load = Bit ? dyn_cast<LoadInst>(Bit->getOperand(0)) : nullptr;
  const auto *Slot = Load ? dyn_cast<AllocaInst>(Load->getPointerOperand()) : nullptr;
  StringRef Name = Slot ? Slot->getName() : "";
  if (!Name.consume_front("_") || !all_of(Name, isDigit))
    return false;
  return any_of(Slot->users(), [](const User *Use) {
    const auto *Store = dyn_cast<StoreInst>(Use);
    return Store && isa<ConstantInt>(Store->getValueOperand()) &&
           Store->getParent()->isEntryBlock();
  });
}

} // namespace

bool isDebugSpill(const Instruction &I) {
  const Value *Address = isa<GetElementPtrInst>(I) ? &I : getLoadStorePointerOperand(&I);
  return Address && Address->stripInBoundsOffsets()->getName().contains(".dbg.spill");
}

bool isUnsignedInRust(Value &V, Function &F) {
  bool Unsigned = V.getType()->getIntegerBitWidth() <= 16;
  forEachVariable(F, [&](const DILocalVariable &Described, const Value *Location, auto &) {
    auto IsThere = [&](const Value *Access) {
      return getLoadStorePointerOperand(Access) == Location;
    };
    if (Location && isa<DIBasicType>(Described.getType()) &&
        (IsThere(&V) || any_of(V.users(), IsThere)))
      Unsigned = isUnsignedType(Described.getType());
  });
  return Unsigned;
}

RustFunction::RustFunction(Function &F, Symbols &Names, RustSource &Source)
    : Names(Names), Source(Source),
      Async(F.getSubprogram() && startsWith(F.getSubprogram()->getName(), "{async_") &&
            isa<SwitchInst>(F.getEntryBlock().getTerminator())),
      Order(sortedFrom(byLocation(F))) {
  for (const BasicBlock *Block : Order)
    Index.try_emplace(Block, Index.size());
  findDominators();
}

BasicBlock *RustFunction::commonDominator(BasicBlock *A, BasicBlock *B) const {
  while (A && A != B) {
    BasicBlock *&Later = Index.lookup(A) > Index.lookup(B) ? A : B;
    Later = Dominators.lookup(Later);
  }
  return B;
}

/// One pass is enough, as the order is topological and Rust has no goto.
void RustFunction::findDominators() {
  BasicBlock *Entry = Order.front();
  // An async body starts with a switch on its state, which is 0 until it is first polled.
  auto IsResumption = [&](const BasicBlock *From, BasicBlock *To) {
    auto *States = Async && From == Entry ? cast<SwitchInst>(Entry->getTerminator()) : nullptr;
    const ConstantInt *State = States ? States->findCaseDest(To) : nullptr;
    return States && (!State || !State->isZero());
  };
  Dominators[Entry] = nullptr;
  for (BasicBlock *Block : drop_begin(Order)) {
    BasicBlock *Common = nullptr;
    for (BasicBlock *From : predecessors(Block))
      if (isNormal(From) && !Block->isEHPad() && !IsResumption(From, Block))
        Common = commonDominator(Common, From);
    if (Common)
      Dominators[Block] = Common;
  }
}

bool RustFunction::isFailedCheck(const BasicBlock &Block) const {
  return any_of(Block, [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const GlobalValue *Callee = Call && Call->doesNotReturn() ? directCallee(*Call) : nullptr;
    StringRef Name = Callee ? StringRef(Names.of(*Callee).Full) : "";
    return Name.consume_front("core::panicking::panic_") &&
           (startsWith(Name, "const::") || endsWith(Name, "_pointer_dereference") ||
            Name == "bounds_check" || Name == "invalid_enum_construction");
  });
}

std::vector<BasicBlock *> RustFunction::sourceBlocks() const {
  std::vector<BasicBlock *> Kept;
  copy_if(Order, std::back_inserter(Kept), [&](const BasicBlock *Block) {
    return isNormal(Block) && !isFailedCheck(*Block) && !isa<UnreachableInst>(Block->front()) &&
           !(Async && Block->isEntryBlock());
  });
  return Kept;
}

bool RustFunction::isDecision(const Instruction &Terminator) const {
  if (!isa<BranchInst, SwitchInst>(Terminator) || Terminator.getNumSuccessors() < 2)
    return false;
  const Value *Condition = Terminator.getOperand(0);
  return !isa<Constant>(Condition) && !isDropFlag(Condition) &&
         none_of(successors(&Terminator),
                 [&](const BasicBlock *Next) { return isFailedCheck(*Next); }) &&
         Source.text(positionOf(Terminator)) != "await" &&
         !Source.isEndOfCode(Terminator.getDebugLoc().get());
}

/// rustc compiles `!` by exchanging the targets of the branches below it.
SmallPtrSet<const BranchInst *, 8> RustFunction::invertedBranches() const {
  SmallPtrSet<const BranchInst *, 8> Inverted;
  // In `!f(x)?` and `!matches!(…)` several branches share a place, and the last tests the value.
  DenseSet<RustSource::Position> Seen;
  for (const BasicBlock *Block : reverse(Order)) {
    const auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    if (!Branch || !isNormal(Block) || !isDecision(*Branch))
      continue;
    const RustSource::Position At = positionOf(*Branch);
    if (Source.isNegated(At) && Seen.insert(At).second)
      Inverted.insert(Branch);
  }
  return Inverted;
}

} // namespace tally
