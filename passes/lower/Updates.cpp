#include "lower/Updates.h"

#include "lower/ModuleDescriptor.h"
#include "plan/Marker.h"

#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace tally {
namespace {

constexpr uint64_t SignBit = uint64_t(1) << 63;

Value *addAtomically(IRBuilderBase &Builder, Value *Cell, Value *Delta) {
  return Builder.CreateAtomicRMW(AtomicRMWInst::Add, Cell, Delta, Align(sizeof(int64_t)),
                                 AtomicOrdering::Monotonic);
}

} // namespace

Value *Updater::cell(Value *Index) {
  const auto *Constant = dyn_cast<ConstantInt>(Index);
  return Constant && Constant->isZero() ? Cells
                                        : Builder.CreateGEP(Builder.getInt64Ty(), Cells, Index);
}

Value *Updater::load(Value *Cell) {
  LoadInst *Load = Builder.CreateAlignedLoad(Builder.getInt64Ty(), Cell, Align(sizeof(int64_t)));
  Load->setAtomic(AtomicOrdering::Monotonic);
  return Load;
}

void Updater::add(Value *Cell, Value *Delta) {
  if (Unlocked)
    Builder.CreateAlignedStore(Builder.CreateAdd(load(Cell), Delta), Cell, Align(sizeof(int64_t)))
        ->setAtomic(AtomicOrdering::Monotonic);
  else
    addAtomically(Builder, Cell, Delta);
}

void Updater::findKey(Value *Key, function_ref<void()> Miss) {
  BasicBlock *Head = Builder.GetInsertBlock();
  BasicBlock *Done = SplitBlock(Head, &*Builder.GetInsertPoint());
  Head->getTerminator()->eraseFromParent();
  auto AddBlock = [&] {
    return BasicBlock::Create(Head->getContext(), "", Head->getParent(), Done);
  };
  BasicBlock *First = AddBlock(), *Second = AddBlock(), *Hit = AddBlock(), *Missed = AddBlock();

  Builder.SetInsertPoint(Head);
  auto *Cache = cast<LoadInst>(load(Cells));
  Cache->setAtomic(AtomicOrdering::Acquire);
  Builder.CreateCondBr(Builder.CreateICmpULE(Cache, Builder.getInt64(TALLY_KEY_CACHE_MISSES)),
                       Missed, First, rarely(Head->getContext()));
  Builder.SetInsertPoint(First);
  Cells = Builder.CreateIntToPtr(Cache, Cells->getType());
  Cells = cell(Builder.CreateMul(hashOf(Builder, Key, TALLY_KEY_CACHE_BITS),
                                 Builder.getInt64(TALLY_KEY_ENTRY_CELLS)));
  Builder.CreateCondBr(Builder.CreateICmpNE(load(Cells), Key), Second, Hit,
                       rarely(Head->getContext()));
  // A key whose place was taken is most often in the next.
  Builder.SetInsertPoint(Second);
  Value *Next = cell(TALLY_KEY_ENTRY_CELLS);
  Builder.CreateCondBr(Builder.CreateICmpNE(load(Next), Key), Missed, Hit);
  Builder.SetInsertPoint(Missed);
  Miss();
  Builder.CreateBr(Done);
  Builder.SetInsertPoint(Hit);
  PHINode *Entry = Builder.CreatePHI(Cells->getType(), 2);
  Entry->addIncoming(Cells, First);
  Entry->addIncoming(Next, Second);
  Cells = Entry;
  Cells = cell(1);
  Builder.CreateBr(Done);
  Builder.SetInsertPoint(Hit, Hit->getTerminator()->getIterator());
}

void Updater::count(Value *Delta) {
  // A test costs far less than a locked add of nothing.
  if (!Unlocked && !isa<Constant>(Delta))
    guard(Builder, Builder.CreateIsNotNull(Delta));
  add(Cells, Delta);
}

void Updater::sum(Value *Delta) {
  Value *Low = cell(TALLY_SUM_LOW);
  Value *Before = Unlocked ? load(Low) : addAtomically(Builder, Low, Delta);
  if (Unlocked)
    add(Low, Delta);
  Value *Checked = Builder.CreateBinaryIntrinsic(Intrinsic::sadd_with_overflow, Before, Delta);
  guard(Builder, Builder.CreateExtractValue(Checked, 1), rarely(Builder.getContext()));
  Value *Sign = Builder.CreateOr(Builder.CreateAShr(Delta, 63), 1);
  add(cell(TALLY_SUM_CARRY), Sign);
}

/// The formula of buckets.h, for a sample that is not negative.
Value *Updater::bucketOf(Value *Sample, uint32_t Split) {
  Value *Zeros = Builder.CreateBinaryIntrinsic(Intrinsic::ctlz, Builder.CreateOr(Sample, Split),
                                               /*is_zero_poison=*/Builder.getTrue());
  Value *Shift = Builder.CreateSub(Builder.CreateXor(Zeros, 63), Builder.getInt64(Log2_32(Split)));
  return Builder.CreateAdd(Builder.CreateShl(Shift, Log2_32(Split)),
                           Builder.CreateLShr(Sample, Shift));
}

void Updater::sample(Value *Sample, uint32_t Split) {
  auto LeaveToRuntime = [&] {
    callRuntime(Builder, "__tally_sample", Builder.getVoidTy(),
                {Cells, Builder.getInt32(Split), Sample});
  };
  if (!isPowerOf2_32(Split))
    return LeaveToRuntime();

  Value *Biased = Builder.CreateXor(Sample, SignBit);
  Value *IsUnusual = Builder.CreateICmpSLT(Sample, Builder.getInt64(0));
  IsUnusual =
      Builder.CreateOr(IsUnusual, Builder.CreateICmpUGT(Biased, load(cell(TALLY_HIST_MAX))));
  IsUnusual = Builder.CreateOr(
      IsUnusual, Builder.CreateICmpUGT(Builder.CreateNot(Biased), load(cell(TALLY_HIST_MIN))));

  Instruction *Slow = nullptr, *Fast = nullptr;
  SplitBlockAndInsertIfThenElse(IsUnusual, &*Builder.GetInsertPoint(), &Slow, &Fast,
                                rarely(Builder.getContext()));
  Builder.SetInsertPoint(Slow);
  LeaveToRuntime();
  Builder.SetInsertPoint(Fast);
  add(cell(Builder.CreateAdd(bucketOf(Sample, Split), Builder.getInt64(TALLY_HIST_BUCKETS))),
      Builder.getInt64(1));
  sum(Sample);
}

} // namespace tally
