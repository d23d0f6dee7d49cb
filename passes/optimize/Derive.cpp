// Barriers and loop headers cut a function into acyclic regions. In a region each block picks a
// default successor, usually its likeliest, and those edges form a spanning forest. A *tail* is
// what the markers would count from some point on if only default edges were taken. Then it is
// enough to count
//
//   - each start of a region, as one run of its tail, and
//   - each other edge, as one more run of its target's tail and one fewer of the default's.
//
// Markers that always run together fall into one tail, and so are fused. An edge between equal
// tails needs no counter. The table holds the sums and differences as counter expressions.
//
// A spanning tree that ignored direction could save a little more, but a thread that is stopped on
// the way would then lose counts or make them negative. Here it is only counted as if it had gone
// on, by default edges, to the end of its region.
#include "optimize/Optimize.h"

#include "plan/Marker.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace tally {
namespace {

/// The descriptor that counts a tail's runs.
using Tail = DescriptorId;
constexpr Tail Empty = ~0U - 2;

/// A counter on a critical edge also costs a block and a jump. The factor also keeps counters where
/// the markers were, unless moving them is clearly cheaper.
constexpr double CriticalEdgeCost = 2;

/// Part of a block, up to a barrier or the block's end.
struct Segment {
  SmallVector<Marker *, 2> Markers;
  Instruction *Start = nullptr;
};

struct BlockState {
  SmallVector<Segment, 1> Segments;
  bool StartsRegion = false;
  /// Every way to the block's end passes a marker in its region, so some counter runs anyway.
  bool HasCounter = false;
  Tail AtTop = Empty; ///< The tail from the block's start; empty if the block starts a region.
};

struct EdgeCounter {
  BasicBlock *From, *To;
  DescriptorId Counter;
};

bool hasPlainEdges(const BasicBlock *Block) {
  return isa<BranchInst, SwitchInst>(Block->getTerminator());
}

bool isNeverReached(BasicBlock *Block) { return isa<UnreachableInst>(startOf(*Block)); }

/// Puts one new block on all the edges between two blocks, which must be critical.
BasicBlock *splitEdges(BasicBlock &From, BasicBlock &To) {
  return SplitCriticalEdge(&From, &To, CriticalEdgeSplittingOptions().setMergeIdenticalEdges());
}

class Deriver {
public:
  Deriver(Function &F, Plan &P, Barriers &Stops) : F(F), P(P), Stops(Stops) {}

  bool run();

private:
  bool isMovable(const Marker &Call) const {
    return isPlainCount(Call, P) && !P.descriptor(Call.descriptor()).ByBody &&
           isa<ConstantInt>(Call.operand()) &&
           isInt<32>(cast<ConstantInt>(Call.operand())->getSExtValue());
  }

  void scan(BasicBlock &Block);
  void derive(BasicBlock &Block);
  Tail extend(const Segment &Part, Tail Rest);
  Tail chooseDefault(BasicBlock &Block);
  void countOtherEdges(BasicBlock &Block, Tail Default);
  double costOfCounter(BasicBlock &From, unsigned Successor);

  Function &F;
  Plan &P;
  Barriers &Stops;
  DenseMap<const BasicBlock *, BlockState> States;
  DenseMap<std::pair<Tail, Tail>, DescriptorId> Differences;
  std::vector<EdgeCounter> EdgeCounters;
  std::vector<Marker *> Replaced;
  BranchProbabilityInfo Probabilities;
};

/// In reverse post-order, so a predecessor without a state is the end of a back edge.
void Deriver::scan(BasicBlock &Block) {
  BlockState State;
  State.StartsRegion = pred_empty(&Block) || any_of(predecessors(&Block), [&](BasicBlock *From) {
                         return !States.count(From) || !hasPlainEdges(From);
                       });
  State.Segments.push_back({{}, startOf(Block)});
  for (Instruction &I : Block) {
    if (auto *Call = dyn_cast<Marker>(&I); Call && isMovable(*Call))
      State.Segments.back().Markers.push_back(Call);
    else if (!I.isTerminator() && Stops.isBarrier(I))
      State.Segments.push_back({{}, I.getNextNode()});
  }
  State.HasCounter =
      !State.Segments.back().Markers.empty() ||
      (State.Segments.size() == 1 && !State.StartsRegion &&
       all_of(predecessors(&Block), [&](BasicBlock *From) { return States[From].HasCounter; }));
  States[&Block] = std::move(State);
}

Tail Deriver::extend(const Segment &Part, Tail Rest) {
  if (Part.Markers.empty())
    return Rest;
  append_range(Replaced, Part.Markers);
  if (Rest == Empty && Part.Markers.size() == 1 &&
      cast<ConstantInt>(Part.Markers[0]->operand())->isOne())
    return Part.Markers[0]->descriptor();

  const Tail Longer = P.addHiddenCounter();
  for (const Marker *Call : Part.Markers)
    P.addTerm(Call->descriptor(), Longer, cast<ConstantInt>(Call->operand())->getSExtValue());
  if (Rest != Empty)
    P.addTerm(Rest, Longer, 1);
  return Longer;
}

/// The expected cost of a counter on the edge, for each run of `From`.
double Deriver::costOfCounter(BasicBlock &From, unsigned Successor) {
  const BranchProbability Chance = Probabilities.getEdgeProbability(&From, Successor);
  const bool IsCritical = !From.getTerminator()->getSuccessor(Successor)->getUniquePredecessor();
  return double(Chance.getNumerator()) / BranchProbability::getDenominator() *
         (IsCritical ? CriticalEdgeCost : 1);
}

Tail Deriver::chooseDefault(BasicBlock &Block) {
  // What each choice saves: the counters on the edges to that tail.
  SmallMapVector<Tail, double, 4> Savings;
  const Instruction *Terminator = Block.getTerminator();
  for (unsigned Index = 0; Index < Terminator->getNumSuccessors(); ++Index)
    if (BasicBlock *To = Terminator->getSuccessor(Index); !isNeverReached(To))
      Savings[States[To].AtTop] += costOfCounter(Block, Index);
  if (Savings.size() == 1)
    return Savings.front().first;

  // Any tail but the empty one needs a counter further up, unless there is one already.
  const double ExtraCost = States[&Block].HasCounter ? 0 : 1;
  Tail Best = Empty;
  double MostSaved = Savings.lookup(Empty);
  for (const auto &[Candidate, Saved] : Savings) {
    if (Candidate != Empty && Saved - ExtraCost > MostSaved) {
      Best = Candidate;
      MostSaved = Saved - ExtraCost;
    }
  }
  return Best;
}

void Deriver::countOtherEdges(BasicBlock &Block, Tail Default) {
  SmallPtrSet<BasicBlock *, 4> Seen;
  for (BasicBlock *To : successors(&Block)) {
    const Tail Taken = States[To].AtTop;
    if (Taken == Default || isNeverReached(To) || !Seen.insert(To).second)
      continue;
    auto [Counter, IsNew] = Differences.try_emplace({Taken, Default}, Taken);
    if (IsNew && Default != Empty) {
      Counter->second = P.addHiddenCounter();
      P.addTerm(Default, Counter->second, -1);
      if (Taken != Empty)
        P.addTerm(Taken, Counter->second, 1);
    }
    EdgeCounters.push_back({&Block, To, Counter->second});
  }
}

/// In post-order, so that each successor has its tail.
void Deriver::derive(BasicBlock &Block) {
  Tail Rest = Empty;
  if (hasPlainEdges(&Block)) {
    Rest = chooseDefault(Block);
    countOtherEdges(Block, Rest);
  }
  BlockState &State = States[&Block];
  for (const Segment &Part : reverse(State.Segments)) {
    const Tail Whole = extend(Part, std::exchange(Rest, Empty));
    if (&Part == &State.Segments.front() && !State.StartsRegion) {
      State.AtTop = Whole;
    } else if (Whole != Empty) {
      IRBuilder<> Builder(Part.Markers.empty() ? Part.Start : Part.Markers.front());
      Marker::create(Builder, Whole, Builder.getInt64(1));
    }
  }
}

bool Deriver::run() {
  if (count_if(markersIn(F), [&](const Marker *Call) { return isMovable(*Call); }) < 2)
    return false;
  DominatorTree Dominators(F);
  Probabilities.calculate(F, LoopInfo(Dominators), nullptr, &Dominators, nullptr);

  const SmallVector<BasicBlock *, 32> Blocks(post_order(&F));
  for (BasicBlock *Block : reverse(Blocks))
    scan(*Block);
  for (BasicBlock *Block : Blocks)
    derive(*Block);

  for (const EdgeCounter &Edge : EdgeCounters) {
    BasicBlock *Holder =
        Edge.To->getUniquePredecessor() ? Edge.To : splitEdges(*Edge.From, *Edge.To);
    IRBuilder<> Builder(startOf(*Holder));
    Marker::create(Builder, Edge.Counter, Builder.getInt64(1));
  }
  for (Marker *Call : Replaced)
    Call->eraseFromParent();
  return true;
}

} // namespace

bool deriveCounts(Function &F, Plan &P, Barriers &Stops) { return Deriver(F, P, Stops).run(); }

} // namespace tally
