// `loop:`. A trip is a run of the body as the source has it. The control flow alone cannot tell a
// `while` from a `for (;;)` that begins with a test, and a loop that always breaks is no cycle at
// all, so where clang has named its blocks the names decide. Elsewhere, and for loops made of
// gotos, LoopInfo does. Rust's loops are found in RustLoops.cpp.
#include "plan/Marker.h"
#include "select/CompilerGenerated.h"
#include "select/Points.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

#include <map>

namespace tally {
namespace {

/// A function's blocks and their places in the source's order.
struct Order {
  std::vector<BasicBlock *> Blocks;
  DenseMap<const BasicBlock *, unsigned> Index;

  explicit Order(ArrayRef<BasicBlock *> Ordered) : Blocks(Ordered) {
    for (const BasicBlock *Block : Blocks)
      Index.try_emplace(Block, Index.size());
  }

  SmallVector<BasicBlock *, 2> latchesOf(BasicBlock *Header) const {
    SmallVector<BasicBlock *, 2> Latches;
    copy_if(predecessors(Header), std::back_inserter(Latches),
            [&](const BasicBlock *From) { return Index.lookup(From) >= Index.lookup(Header); });
    return Latches;
  }
};

/// By the position of the header, which is the order of the ordinals.
using LoopMap = std::map<unsigned, SourceLoop>;

LoopMap namedLoops(const Order &Source) {
  LoopMap Loops;
  BasicBlock *OpenFor = nullptr;
  SmallVector<BasicBlock *, 2> OpenWhiles;
  auto Add = [&](BasicBlock *Header, BasicBlock *Body) {
    Loops[Source.Index.lookup(Header)] = {Header, Body, std::nullopt, Source.latchesOf(Header)};
  };
  for (BasicBlock *Block : Source.Blocks) {
    StringRef Role = roleOf(*Block);
    Role.consume_front("omp.inner.");
    if (Role == "for.cond") {
      // Without a condition there is no `for.body`, and the header is the body.
      OpenFor = isOpenMPDispatchLoop(*Block) ? nullptr : Block;
      if (OpenFor)
        Add(Block, Block);
    } else if (Role == "for.body" && OpenFor) {
      Add(std::exchange(OpenFor, nullptr), Block);
    } else if (Role == "while.cond") {
      OpenWhiles.push_back(Block);
    } else if (Role == "while.body") {
      Add(OpenWhiles.empty() ? Block : OpenWhiles.pop_back_val(), Block);
    } else if (Role == "do.body" && !Source.latchesOf(Block).empty()) {
      Add(Block, Block); // `do … while (0)` has no way back, and is no loop.
    }
  }
  return Loops;
}

/// From LLVM 21 on, locations of one place may differ in what they tell a debugger about stepping.
bool isSamePlace(const DILocation &A, const DILocation *B) {
  return B && A.getLine() == B->getLine() && A.getColumn() == B->getColumn() &&
         A.getScope() == B->getScope();
}

/// The branch that decides whether the body runs, if the loop seems to be a `while` or a `for`.
BranchInst *guessTest(const Loop &Cycle, const DominatorTree &Dominators, const Order &Source) {
  BasicBlock *Latch = Cycle.getLoopLatch();
  SmallVector<BasicBlock *, 4> Exiting;
  Cycle.getExitingBlocks(Exiting);
  if (Exiting.empty() || (Latch && Latch->getTerminator()->getNumSuccessors() > 1))
    return nullptr;
  BasicBlock *First = *std::min_element(Exiting.begin(), Exiting.end(), [&](auto *A, auto *B) {
    return std::pair(!isa<BranchInst>(A->getTerminator()), Source.Index.lookup(A)) <
           std::pair(!isa<BranchInst>(B->getTerminator()), Source.Index.lookup(B));
  });
  auto *Test = dyn_cast<BranchInst>(First->getTerminator());
  if (!Test || !Cycle.contains(Test->getSuccessor(0)) ||
      (Latch && !Dominators.dominates(First, Latch)))
    return nullptr;
  // clang gives a loop's own test the place of its keyword.
  if (Test->getDebugLoc() && Cycle.getLoopID())
    return isSamePlace(*Test->getDebugLoc().get(), Cycle.getStartLoc().get()) ? Test : nullptr;
  const BasicBlock *Exit = Test->getSuccessor(1);
  const bool IsBreak = Exit->size() == 1 && Exit->getSingleSuccessor() &&
                       Source.Index.lookup(Exit) < Source.Index.lookup(Test->getSuccessor(0));
  return IsBreak ? nullptr : Test;
}

/// A label has no dot in its name; the loops that clang adds, over arrays for instance, mostly do.
bool isLabel(const BasicBlock &Header) {
  return !Header.getName().contains('.') && !startsWith(roleOf(Header), "atomic_");
}

void addCycles(const Search &S, const Order &Source, bool UseNames, LoopMap &Loops) {
  const DominatorTree Dominators(S.F);
  LoopInfo Cycles(Dominators);
  for (const Loop *Cycle : Cycles.getLoopsInPreorder()) {
    BasicBlock *Header = Cycle->getHeader();
    if (UseNames && !isLabel(*Header))
      continue;
    SourceLoop Found{Header, Header, std::nullopt, {}};
    Cycle->getLoopLatches(Found.Latches);
    if (BranchInst *Test =
            UseNames || S.When != Phase::Source ? nullptr : guessTest(*Cycle, Dominators, Source)) {
      Found.Body = Test->getSuccessor(0);
      Found.BodyEdge = Edge{Test, 0};
    }
    Loops.try_emplace(Source.Index.lookup(Header), std::move(Found));
  }
}

/// The blocks of one visit: those that lead to another trip or to the body, and those that the
/// source has between them, such as what comes before a `break`.
SetVector<BasicBlock *> blocksOf(const SourceLoop &Loop, const Order &Source) {
  const unsigned First = Source.Index.lookup(Loop.Header);
  SetVector<BasicBlock *> Inside;
  Inside.insert(Loop.Header);
  Inside.insert(Loop.Body);
  Inside.insert(Loop.Latches.begin(), Loop.Latches.end());
  for (size_t Next = 1; Next < Inside.size(); ++Next)
    for (BasicBlock *From : predecessors(Inside[Next]))
      if (Source.Index.lookup(From) > First)
        Inside.insert(From);

  unsigned Last = Source.Index.lookup(Loop.Body);
  for (const BasicBlock *Latch : Loop.Latches)
    Last = std::max(Last, Source.Index.lookup(Latch));
  for (unsigned Index = Source.Index.lookup(Loop.Body); Index < Last; ++Index) {
    BasicBlock *Block = Source.Blocks[Index];
    if (Block->getTerminator()->getNumSuccessors() > 0 && !pred_empty(Block) &&
        all_of(predecessors(Block), [&](BasicBlock *From) { return Inside.count(From); }))
      Inside.insert(Block);
  }
  return Inside;
}

/// The way by which a coroutine returns to its resumer, without leaving the loop.
bool isSuspension(const Edge &Way) {
  const auto *Switch = dyn_cast<SwitchInst>(Way.From);
  return Switch && Way.Successor == 0 && isIntrinsic(*Switch->getCondition(), "llvm.coro.suspend");
}

void addEntries(LoopExtent &Extent, BasicBlock *Block, const SetVector<BasicBlock *> &Inside) {
  SmallPtrSet<BasicBlock *, 4> Seen;
  for (BasicBlock *From : predecessors(Block)) {
    if (Inside.count(From) || !Seen.insert(From).second)
      continue;
    Instruction *Terminator = From->getTerminator();
    for (unsigned Index = 0; Index < Terminator->getNumSuccessors(); ++Index)
      if (Terminator->getSuccessor(Index) == Block)
        Extent.Entries.push_back({Terminator, Index});
  }
}

bool isControl(const BasicBlock &Block, const SourceLoop &Loop, const Order &Source) {
  return Source.Index.lookup(&Block) < Source.Index.lookup(Loop.Body) ||
         (is_contained(Loop.Latches, &Block) &&
          (roleOf(Block) == "for.inc" || roleOf(Block) == "do.cond"));
}

/// `Next` is the header of the following loop, if there is one.
LoopExtent extentOf(const SourceLoop &Loop, const Order &Source, BasicBlock *Next) {
  const SetVector<BasicBlock *> Inside = blocksOf(Loop, Source);
  LoopExtent Extent;
  Extent.HoldsLoop = Next && Inside.count(Next);
  for (BasicBlock *Block : Inside) {
    (isControl(*Block, Loop, Source) ? Extent.Control : Extent.Body).push_back(Block);
    addEntries(Extent, Block, Inside);
    Instruction *Terminator = Block->getTerminator();
    for (unsigned Index = 0; Index < Terminator->getNumSuccessors(); ++Index)
      if (!Inside.count(Terminator->getSuccessor(Index)) && !isSuspension({Terminator, Index}))
        Extent.Exits.push_back({Terminator, Index});
    if (Terminator->getNumSuccessors() == 0)
      Extent.Ends.push_back(Terminator);
    for (Instruction &I : *Block)
      if (auto *Call = dyn_cast<CallInst>(&I))
        Extent.Calls.push_back(Call);
  }
  return Extent;
}

/// Optimised IR keeps some of clang's names, but no longer their meaning. clang's own loops keep
/// their variables in memory, so they begin with no phi.
bool hasFrontEndNames(const Function &F) {
  static constexpr StringLiteral Headers[] = {"for.cond", "for.body", "while.cond", "while.body",
                                              "do.body"};
  return F.getEntryBlock().getName() == "entry" &&
         (F.isPresplitCoroutine() || none_of(F, [](const BasicBlock &Block) {
            return isa<PHINode>(Block.front()) && is_contained(Headers, roleOf(Block));
          }));
}

const DILocation *keywordOf(const SourceLoop &Loop) {
  for (const BasicBlock *Latch : Loop.Latches)
    if (const MDNode *Id = Latch->getTerminator()->getMetadata(LLVMContext::MD_loop))
      for (const MDOperand &Operand : Id->operands())
        if (const auto *Where = dyn_cast<DILocation>(Operand))
          return Where;
  return firstLocation(*Loop.Header);
}

} // namespace

void findLoops(const Search &S) {
  const auto Source = std::make_shared<const Order>(S.Blocks);
  const bool UseNames = S.When == Phase::Source && hasFrontEndNames(S.F);
  LoopMap Loops = UseNames ? namedLoops(*Source) : LoopMap();
  if (S.Rust)
    for (const SourceLoop &Loop : S.Rust->loops())
      Loops.try_emplace(Source->Index.lookup(Loop.Header), Loop);
  else
    addCycles(S, *Source, UseNames, Loops);

  unsigned Ordinal = 0;
  for (const auto &Entry : Loops) {
    const SourceLoop &Loop = Entry.second;
    Site &Added = S.add(TALLY_POINT_LOOP, ++Ordinal, startOf(*Loop.Body));
    if (Loop.BodyEdge) {
      Added.At = Loop.BodyEdge->From;
      Added.Successor = Loop.BodyEdge->Successor;
    }
    Added.Where = Loop.Keyword ? Loop.Keyword : keywordOf(Loop);
    Added.Suspends = Loop.Suspends;
    const auto Later = Loops.upper_bound(Entry.first);
    BasicBlock *Next = Later == Loops.end() ? nullptr : Later->second.Header;
    Added.Extent = [Loop, Source, Next] { return extentOf(Loop, *Source, Next); };
  }
}

} // namespace tally
