// rustc turns `while` and `for` into a `loop` that begins with a test, and in the IR nothing tells
// them from one that was written so. But the jumps to a loop's header have the location of its
// keyword. From there the source says which branches are the head's, and the body follows the last.
#include "select/RustFunction.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/CFG.h"

namespace tally {

class RustLoopFinder {
public:
  explicit RustLoopFinder(const RustFunction &Code) : Code(Code), Source(Code.Source) {}

  std::vector<SourceLoop> run() &&;

private:
  using Syntax = RustSource::Loop;
  using BlockTest = function_ref<bool(const BasicBlock *)>;

  bool isBefore(const BasicBlock *A, const BasicBlock *B) const {
    return Code.Index.lookup(A) < Code.Index.lookup(B);
  }
  SmallVector<BasicBlock *, 2> predecessorsOf(BasicBlock *Block, bool Later) const;
  SetVector<BasicBlock *> cycleOf(const SourceLoop &Loop) const;
  const Instruction *jumpAtKeyword(SourceLoop &Loop) const;
  BasicBlock *firstInBody(const Syntax &Written, const BasicBlock *From) const;
  bool findBody(SourceLoop &Loop, BasicBlock *Inside, BlockTest IsTest) const;
  bool findBody(SourceLoop &Loop, BasicBlock *Inside, const Syntax &Written) const;
  void addCycle(BasicBlock *Header);
  void addIfNeverRepeats(BasicBlock *Test);

  const RustFunction &Code;
  RustSource &Source;
  std::vector<SourceLoop> Found;
  SmallPtrSet<const Syntax *, 8> Seen;
};

SmallVector<BasicBlock *, 2> RustLoopFinder::predecessorsOf(BasicBlock *Block, bool Later) const {
  SmallVector<BasicBlock *, 2> Kept;
  copy_if(predecessors(Block), std::back_inserter(Kept), [&](const BasicBlock *From) {
    return Code.isNormal(From) && isBefore(From, Block) != Later;
  });
  return Kept;
}

SetVector<BasicBlock *> RustLoopFinder::cycleOf(const SourceLoop &Loop) const {
  SetVector<BasicBlock *> Cycle;
  Cycle.insert(Loop.Header);
  Cycle.insert(Loop.Latches.begin(), Loop.Latches.end());
  for (size_t Next = 1; Next < Cycle.size(); ++Next)
    for (BasicBlock *From : predecessors(Cycle[Next]))
      if (Code.isNormal(From))
        Cycle.insert(From);
  return Cycle;
}

/// A `loop` that holds nothing but another shares its header. Then the inner one is chosen, and the
/// outer one's latches are dropped.
const Instruction *RustLoopFinder::jumpAtKeyword(SourceLoop &Loop) const {
  auto KeywordOf = [&](const BasicBlock *From) {
    const RustSource::Position At = Code.positionOf(*From->getTerminator());
    return Source.loopStartingAt(At) ? At : 0;
  };
  for (const bool Later : {true, false}) {
    const BasicBlock *Innermost = nullptr;
    for (const BasicBlock *From : predecessorsOf(Loop.Header, Later))
      if (KeywordOf(From) > (Innermost ? KeywordOf(Innermost) : 0))
        Innermost = From;
    if (!Innermost)
      continue;
    erase_if(Loop.Latches, [&](const BasicBlock *Latch) {
      return KeywordOf(Latch) != 0 && KeywordOf(Latch) != KeywordOf(Innermost);
    });
    return Innermost->getTerminator();
  }
  return nullptr;
}

BasicBlock *RustLoopFinder::firstInBody(const Syntax &Written, const BasicBlock *From) const {
  for (BasicBlock *Block : Code.blocks().drop_front(Code.Index.lookup(From)))
    if (Code.isNormal(Block) && any_of(*Block, [&](const Instruction &I) {
          return !isa<IntrinsicInst>(I) && !isDebugSpill(I) && Written.inBody(Code.positionOf(I));
        }))
      return Block;
  return nullptr;
}

/// Goes up from a block of the body to the nearest test. False if no one place starts every trip.
bool RustLoopFinder::findBody(SourceLoop &Loop, BasicBlock *Inside, BlockTest IsTest) const {
  BasicBlock *From = Inside;
  if (IsTest(Inside)) { // The body is empty.
    Loop.Body = Loop.Header;
  } else {
    for (Loop.Body = Inside;
         isBefore(Loop.Header, Loop.Body) && !IsTest(Code.Dominators.lookup(Loop.Body));)
      Loop.Body = Code.Dominators.lookup(Loop.Body);
    if (Loop.Body == Loop.Header || predecessorsOf(Loop.Body, /*Later=*/true).empty())
      return true;
    const auto Entries = predecessorsOf(Loop.Body, /*Later=*/false); // of an inner loop
    if (Entries.size() != 1)
      return false;
    From = Entries.front();
  }
  if (!is_contained(successors(From), Loop.Body))
    return false;
  Loop.BodyEdge = Edge{From->getTerminator(), GetSuccessorNumber(From, Loop.Body)};
  return true;
}

bool RustLoopFinder::findBody(SourceLoop &Loop, BasicBlock *Inside, const Syntax &Written) const {
  Loop.Suspends |= Code.isAsync() && Source.holds(Written.Start, Written.Close, "await");
  if (!Written.HasTest)
    return true;
  // The branches of a macro that the crate defines have locations in its definition.
  const BasicBlock *AfterMacros =
      Source.holdsMacro(Written.Start, Written.Open) ? firstInBody(Written, Loop.Header) : nullptr;
  return findBody(Loop, Inside, [&](const BasicBlock *Block) {
    const Instruction &Last = *Block->getTerminator();
    return Code.isDecision(Last) &&
           (Written.inHead(Code.positionOf(Last)) || (AfterMacros && isBefore(Block, AfterMacros)));
  });
}

void RustLoopFinder::addCycle(BasicBlock *Header) {
  SourceLoop Loop{Header, Header, std::nullopt, predecessorsOf(Header, /*Later=*/true)};
  if (Loop.Latches.empty())
    return;
  const Instruction *Jump = jumpAtKeyword(Loop);
  BasicBlock *BeforeLatches = nullptr;
  for (BasicBlock *Latch : Loop.Latches)
    BeforeLatches = Code.commonDominator(BeforeLatches, Latch);
  const SetVector<BasicBlock *> Cycle = cycleOf(Loop);
  Loop.Suspends = Code.isAsync() && any_of(Cycle, [&](const BasicBlock *Block) {
                    return any_of(predecessors(Block), [&](const BasicBlock *From) {
                      return !Code.isNormal(From) && !pred_empty(From);
                    });
                  });

  if (Jump) {
    const Syntax &Written = *Source.loopStartingAt(Code.positionOf(*Jump));
    Seen.insert(&Written);
    Loop.Keyword = Jump->getDebugLoc().get();
    if (findBody(Loop, BeforeLatches, Written))
      Found.push_back(Loop);
    return;
  }
  // Without the source, a first decision that leaves the loop if it fails is taken for its test.
  // Only those of `?` may come before it.
  auto PassesOnError = [&](const Instruction &Last) {
    const auto *Variant = dyn_cast<TruncInst>(Last.getOperand(0));
    return Variant && !Variant->getSrcTy()->isIntegerTy(8) && !Cycle.count(Last.getSuccessor(0));
  };
  const BasicBlock *Test = nullptr;
  for (const BasicBlock *Block = BeforeLatches; Block && !isBefore(Block, Header);
       Block = Code.Dominators.lookup(Block))
    if (Code.isDecision(*Block->getTerminator()) && !PassesOnError(*Block->getTerminator()))
      Test = Block;
  const auto *Branch = Test ? dyn_cast<BranchInst>(Test->getTerminator()) : nullptr;
  if (!Branch || Cycle.count(Branch->getSuccessor(1)) ||
      findBody(Loop, BeforeLatches, [&](const BasicBlock *Block) { return Block == Test; }))
    Found.push_back(Loop);
}

/// A `while` or a `for` whose body always leaves it is no cycle.
void RustLoopFinder::addIfNeverRepeats(BasicBlock *Test) {
  const Instruction &Last = *Test->getTerminator();
  const Syntax *Written =
      Code.isDecision(Last) ? Source.loopHeadedBy(Code.positionOf(Last)) : nullptr;
  BasicBlock *Inside =
      Written && Seen.insert(Written).second ? firstInBody(*Written, Test) : nullptr;
  SourceLoop Loop{Test, Test, std::nullopt, {}, Last.getDebugLoc().get()};
  if (!Inside || Inside == Test || !findBody(Loop, Inside, *Written))
    return;
  Loop.Header = Code.Dominators.lookup(Loop.Body);
  Found.push_back(Loop);
}

std::vector<SourceLoop> RustLoopFinder::run() && {
  const std::vector<BasicBlock *> Blocks = Code.sourceBlocks();
  for (BasicBlock *Block : Blocks)
    addCycle(Block);
  for (BasicBlock *Block : Blocks)
    addIfNeverRepeats(Block);
  return std::move(Found);
}

std::vector<SourceLoop> RustFunction::loops() const { return RustLoopFinder(*this).run(); }

} // namespace tally
