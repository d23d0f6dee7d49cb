// `block:`, `line:` and `op:`.
#include "plan/Marker.h"
#include "select/Api.h"
#include "select/CompilerGenerated.h"
#include "select/Points.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/Path.h"

namespace tally {
namespace {

/// Annotations for the optimiser or the debugger, which run no code.
bool isAnnotation(const Instruction &I) {
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
  return Intrinsic && Intrinsic->isAssumeLikeIntrinsic();
}

bool isProbe(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const GlobalValue *Callee = Call ? directCallee(*Call) : nullptr;
  return Callee && isTallyFunction(*Callee);
}

/// Where a probe that runs as often as `I` may go.
Instruction *anchorFor(Instruction &I) {
  if (CallInst *Tail = I.getParent()->getTerminatingMustTailCall(); Tail && Tail->comesBefore(&I))
    return Tail;
  Instruction *Start = startOf(*I.getParent());
  return I.comesBefore(Start) ? Start : &I;
}

/// The instructions that the program needs: not those that only compute a probe's operands.
SmallPtrSet<const Instruction *, 32> programInstructions(Function &F) {
  SmallPtrSet<const Instruction *, 32> Needed;
  SmallVector<const Instruction *, 32> Work;
  for (const Instruction &I : instructions(F)) {
    const bool Stands = I.isTerminator() || I.isEHPad() || I.mayHaveSideEffects() || I.use_empty();
    if (Stands && !isProbe(I) && !isAnnotation(I) && Needed.insert(&I).second)
      Work.push_back(&I);
  }
  while (!Work.empty())
    for (const Value *Operand : Work.pop_back_val()->operands())
      if (const auto *I = dyn_cast<Instruction>(Operand); I && Needed.insert(I).second)
        Work.push_back(I);
  return Needed;
}

/// How well an instruction stands for its line: work before jumps, then the deepest in loops.
using LineRank = std::pair<bool, unsigned>;

bool countsForLine(const Instruction &I) {
  const DebugLoc &Where = I.getDebugLoc();
  if (!Where || Where.getLine() == 0 || I.isEHPad() || isAnnotation(I) || isa<Marker>(I) ||
      isCompilerGenerated(I) || isDebugSpill(I))
    return false;
  // With typed pointers, a lifetime marker brings a cast along.
  return !isa<BitCastInst>(I) || !I.getType()->isPointerTy();
}

std::string lineName(const DIFile &File, unsigned Line) {
  const std::string Path = sys::path::remove_leading_dotslash(File.getFilename()).str();
  const std::string Wrapped = component(Path);
  return (Wrapped == Path ? component("(" + Path + ")") : Wrapped) + "/" + std::to_string(Line);
}

} // namespace

void findBlocks(const Search &S) {
  unsigned Ordinal = 0;
  for (BasicBlock *Block : S.Blocks)
    if (Instruction *Start = startOf(*Block); !isCompilerGenerated(*Start) || !isa<CallBase>(Start))
      S.add(TALLY_POINT_BLOCK, ++Ordinal, Start).Where = firstLocation(*Block);
}

// A line counts as often as one instruction on it runs. Counting every arrival at the line would
// count a statement twice if it is written over two lines.
void findLines(const Search &S) {
  DISubprogram *Source = S.F.getSubprogram();
  if (!Source)
    return;
  const DominatorTree Dominators(S.F);
  const LoopInfo Loops(Dominators);

  struct Choice {
    Instruction *At;
    const DILocation *Where;
    LineRank Rank;
  };
  MapVector<std::pair<const DIFile *, unsigned>, Choice> Lines;
  // Outlined code has no first line or return in the source, nor has each poll of an async body.
  const bool IsPart = S.Names.of(S.F).isPart() || (S.Rust && S.Rust->isAsync());
  if (Source->getLine() != 0 && !IsPart)
    Lines[{Source->getFile(), Source->getLine()}] = {
        startOf(S.F.getEntryBlock()),
        DILocation::get(S.F.getContext(), Source->getLine(), 0, Source), LineRank{true, 0}};

  for (BasicBlock *Block : S.sourceBlocks()) {
    for (Instruction &I : make_filter_range(*Block, countsForLine)) {
      if (IsPart && isa<ReturnInst>(I))
        continue;
      const auto *Jump = dyn_cast<BranchInst>(&I);
      const bool Works = !Jump || Jump->isConditional();
      const Choice Candidate{&I, I.getDebugLoc().get(), {Works, Loops.getLoopDepth(Block)}};
      auto [Known, IsNew] =
          Lines.insert({{Candidate.Where->getFile(), Candidate.Where->getLine()}, Candidate});
      if (!IsNew && Known->second.Rank < Candidate.Rank)
        Known->second = Candidate;
    }
  }

  unsigned Ordinal = 0;
  for (const auto &[Line, Chosen] : Lines) {
    Site &Added = S.add(TALLY_POINT_LINE, ++Ordinal, anchorFor(*Chosen.At));
    Added.Where = Chosen.Where;
    Added.InLoop = Chosen.Rank.second > 0;
    Added.Outcome = lineName(*Line.first, Line.second);
  }
}

void findOps(const Search &S) {
  const auto Needed = programInstructions(S.F);
  DenseMap<unsigned, unsigned> Ordinals;
  for (BasicBlock *Block : S.Blocks) {
    for (Instruction &I : *Block) {
      if (!Needed.contains(&I))
        continue;
      Site &Added = S.add(TALLY_POINT_OP, ++Ordinals[I.getOpcode()], anchorFor(I));
      Added.Where = I.getDebugLoc().get();
      Added.Subject = &S.Names.literal(I.getOpcodeName());
    }
  }
}

} // namespace tally
