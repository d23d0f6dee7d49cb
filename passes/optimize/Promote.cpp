// Loops are taken innermost first, so what one adds at its exits may be promoted again by the loop
// around it. What runs on every trip of a counted loop needs no code in the loop at all. Any other
// count becomes a sum in a register, which the vectoriser takes for a reduction.
#include "optimize/Optimize.h"

#include "plan/Marker.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

namespace tally {
namespace {

/// How many of a loop's counters to promote. Even in a spill slot a count is far cheaper than an
/// atomic update, but it beats a sharded one only while registers last.
constexpr size_t AtomicBudget = 32, ShardedBudget = 4;
/// Bounds the code added for one loop: each exit updates each promoted counter.
constexpr size_t MaxExitUpdates = 96;

struct Candidate {
  SmallVector<Marker *, 1> Markers;
  uint64_t Frequency = 0;
};

class Promoter {
public:
  Promoter(Function &F, Plan &P, const Barriers &Stops)
      : F(F), P(P), Stops(Stops), Dominators(F), Loops(Dominators), Library(Stops.library()),
        Assumptions(F) {}

  bool run();

private:
  bool isCount(const Instruction &I) const {
    return isa<Marker>(I) && isPlainCount(cast<Marker>(I), P);
  }

  bool collect(Loop &Cycle, bool &HasCounts);
  void multiplyOut(Loop &Cycle, ScalarEvolution &Evolution);
  void promote(Loop &Cycle, const BlockFrequencyInfo &Frequencies);
  void accumulate(ArrayRef<Marker *> Markers, ArrayRef<BasicBlock *> Exits);

  Function &F;
  Plan &P;
  const Barriers &Stops;
  DominatorTree Dominators;
  LoopInfo Loops;
  TargetLibraryInfo Library;
  AssumptionCache Assumptions;
  SmallVector<Loop *, 8> InnermostFirst;
  SmallVector<AllocaInst *, 8> Accumulators;
};

/// Lists the loops in the nest that hold counts and no barrier. Returns whether the nest has none.
bool Promoter::collect(Loop &Cycle, bool &HasCounts) {
  bool IsClear = true;
  bool Counts = false;
  for (Loop *Inner : Cycle)
    IsClear &= collect(*Inner, Counts);
  for (const BasicBlock *Block : Cycle.blocks()) {
    if (!IsClear || Loops.getLoopFor(Block) != &Cycle)
      continue;
    IsClear = none_of(*Block, [&](const Instruction &I) { return Stops.isLocalBarrier(I); });
    Counts |= any_of(*Block, [&](const Instruction &I) { return isCount(I); });
  }
  // A loop with no way out would never hand its counts over.
  IsClear &= !Cycle.hasNoExitBlocks();
  if (IsClear && Counts)
    InnermostFirst.push_back(&Cycle);
  HasCounts |= Counts;
  return IsClear;
}

void Promoter::accumulate(ArrayRef<Marker *> Markers, ArrayRef<BasicBlock *> Exits) {
  IRBuilder<> Builder(&F.getEntryBlock().front());
  Type *Int64 = Builder.getInt64Ty();
  AllocaInst *Sum = Accumulators.emplace_back(Builder.CreateAlloca(Int64, nullptr, "tally.sum"));
  Builder.CreateStore(Builder.getInt64(0), Sum);

  for (BasicBlock *Exit : Exits) {
    Builder.SetInsertPoint(startOf(*Exit));
    Marker::create(Builder, Markers.front()->descriptor(), Builder.CreateLoad(Int64, Sum));
    Builder.CreateStore(Builder.getInt64(0), Sum);
  }
  for (Marker *Call : Markers) {
    Builder.SetInsertPoint(Call);
    Builder.CreateStore(Builder.CreateAdd(Builder.CreateLoad(Int64, Sum), Call->operand()), Sum);
    Call->eraseFromParent();
  }
}

/// Replaces what adds the same on every trip by one product with the trip count.
void Promoter::multiplyOut(Loop &Cycle, ScalarEvolution &Evolution) {
  BasicBlock *Latch = Cycle.getLoopLatch();
  BasicBlock *Exit = Cycle.getExitBlock();
  if (!Latch || !Exit || Cycle.getExitingBlock() != Latch)
    return;
  SmallVector<Marker *, 4> OnEveryTrip;
  for (BasicBlock *Block : Cycle.blocks())
    if (Loops.getLoopFor(Block) == &Cycle && Dominators.dominates(Block, Latch))
      for (Instruction &I : *Block)
        if (isCount(I) && isa<ConstantInt>(cast<Marker>(I).operand()))
          OnEveryTrip.push_back(cast<Marker>(&I));
  if (OnEveryTrip.empty())
    return;

  const SCEV *Repeats = Evolution.getBackedgeTakenCount(&Cycle);
  if (isa<SCEVCouldNotCompute>(Repeats) || Evolution.getTypeSizeInBits(Repeats->getType()) > 64)
    return;
  IRBuilder<> Builder(startOf(*Exit));
  Value *Expanded =
      expandIfSafe(Evolution, Evolution.getNoopOrZeroExtend(Repeats, Builder.getInt64Ty()),
                   &*Builder.GetInsertPoint());
  if (!Expanded)
    return;
  Value *Trips = Builder.CreateAdd(Expanded, Builder.getInt64(1));
  for (Marker *Call : OnEveryTrip) {
    Marker::create(Builder, Call->descriptor(), Builder.CreateMul(Trips, Call->operand()));
    Call->eraseFromParent();
  }
}

void Promoter::promote(Loop &Cycle, const BlockFrequencyInfo &Frequencies) {
  MapVector<DescriptorId, Candidate> ByDescriptor;
  for (BasicBlock *Block : Cycle.blocks()) {
    for (Instruction &I : *Block) {
      if (!isCount(I))
        continue;
      Candidate &Same = ByDescriptor[cast<Marker>(I).descriptor()];
      Same.Markers.push_back(cast<Marker>(&I));
      Same.Frequency =
          SaturatingAdd(Same.Frequency, Frequencies.getBlockFreq(Block).getFrequency());
    }
  }
  auto Ranked = ByDescriptor.takeVector();
  stable_sort(Ranked,
              [](const auto &A, const auto &B) { return A.second.Frequency > B.second.Frequency; });

  SmallVector<BasicBlock *, 4> Exits;
  Cycle.getUniqueExitBlocks(Exits);
  const size_t Budget = std::min({P.Rules.isSharded() ? ShardedBudget : AtomicBudget,
                                  MaxExitUpdates / Exits.size(), size_t(Ranked.size())});
  for (size_t Index = 0; Index < Budget; ++Index)
    accumulate(Ranked[Index].second.Markers, Exits);
}

bool Promoter::run() {
  for (Loop *Outermost : Loops) {
    bool HasCounts = false;
    collect(*Outermost, HasCounts);
  }
  if (InnermostFirst.empty())
    return false;

  for (Loop *Cycle : InnermostFirst) {
    formDedicatedExitBlocks(Cycle, &Dominators, &Loops, nullptr, /*PreserveLCSSA=*/false);
    if (!Cycle->getLoopPreheader())
      InsertPreheaderForLoop(Cycle, &Dominators, &Loops, nullptr, /*PreserveLCSSA=*/false);
  }
  const BranchProbabilityInfo Probabilities(F, Loops, nullptr, &Dominators);
  const BlockFrequencyInfo Frequencies(F, Probabilities, Loops);
  ScalarEvolution Evolution(F, Library, Assumptions, Dominators, Loops);
  for (Loop *Cycle : InnermostFirst) {
    if (!Cycle->hasDedicatedExits())
      continue;
    multiplyOut(*Cycle, Evolution);
    promote(*Cycle, Frequencies);
  }
  PromoteMemToReg(Accumulators, Dominators);
  return true;
}

} // namespace

bool promoteCounts(Function &F, Plan &P, const Barriers &Stops) {
  return !markersIn(F).empty() && Promoter(F, P, Stops).run();
}

} // namespace tally
