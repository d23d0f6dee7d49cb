#include "lower/ShardChecks.h"

#include "plan/Marker.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace tally {
namespace {

/// The function that will run, if its body is the one in this module or means the same.
const Function *fixedCallee(const CallBase &Call) {
  const Function *F = Call.getCalledFunction();
  const bool IsKnown = F && !F->isDeclaration() && !F->isInterposable() &&
                       (F->isDSOLocal() || F->hasLinkOnceODRLinkage() || F->hasWeakODRLinkage());
  return IsKnown ? F : nullptr;
}

/// Whether a call of unknown code could switch stacks and come back. A switch writes the memory of
/// a scheduler, so what writes only through its arguments, such as memcpy, makes none.
bool maySwitchStacks(const CallBase &Call) {
  if (const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    return isa<CallInst>(Call) && Assembly->hasSideEffects() && !Assembly->getAsmString().empty();
  if (isa<IntrinsicInst>(Call))
    return Call.getIntrinsicID() == Intrinsic::eh_sjlj_setjmp;
  return !isa<Marker>(Call) && !startsWith(Call.getCalledOperand()->getName(), "__tally") &&
         !Call.doesNotReturn() && !Call.onlyReadsMemory() &&
         !Call.onlyAccessesInaccessibleMemOrArgMem();
}

/// Whether the call is to a part of the C++ library that runs none of the program's code but its
/// allocator. That is taken to stay on its thread, as LLVM's attributes say of malloc.
bool atMostAllocates(const CallBase &Call) {
  static constexpr StringLiteral Operators[] = {"_Znwm",  "_Znam",   "_ZdlPv",
                                                "_ZdaPv", "_ZdlPvm", "_ZdaPvm"};
  constexpr StringLiteral String = "St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE";
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->isDeclarationForLinker())
    return false;
  StringRef Name = Callee->getName();
  if (Name.consume_front("_ZNK") || Name.consume_front("_ZN"))
    // A member template, which the program instantiates, may call anything.
    return Name.consume_front(String) && !Name.contains('I');
  return is_contained(Operators, Name) ||
         (Name.consume_front("_ZSt") && startsWith(Name.ltrim("0123456789"), "_Rb_tree_"));
}

/// Whether only a return follows, so that a check would cost the call its place as a tail call.
bool endsFunction(const Instruction &Call) {
  constexpr unsigned MostSteps = 16;
  const Instruction *Next = Call.getNextNode();
  for (unsigned Steps = 0; Next && Steps < MostSteps; Steps += !Next->isDebugOrPseudoInst()) {
    if (isa<ReturnInst>(Next) || (Next->mayHaveSideEffects() && !isa<IntrinsicInst>(Next)))
      return isa<ReturnInst>(Next);
    const BasicBlock *Only = Next->getParent()->getSingleSuccessor();
    if (Next->isTerminator() && !Only)
      return false;
    Next = Next->isTerminator() ? &Only->front() : Next->getNextNode();
  }
  return false;
}

} // namespace

ShardChecks::ShardChecks(Module &M, ArrayRef<Function *> Updating,
                         function_ref<bool(const Instruction &)> IsUpdate, bool CallersCheck)
    : IsUpdate(IsUpdate), CallersCheck(CallersCheck) {
  if (Updating.empty())
    return;
  findMovers(M);
  const DenseSet<const Function *> All(Updating.begin(), Updating.end());
  auto IsCheckedCall = [&](const Use &Mention) {
    const auto *Call = dyn_cast<CallBase>(Mention.getUser());
    return isa<BlockAddress>(Mention.getUser()) ||
           (Call && Call->isCallee(&Mention) && All.contains(Call->getFunction()));
  };
  for (const Function *F : Updating)
    if (CallersCheck && F->hasLocalLinkage() && all_of(F->uses(), IsCheckedCall))
      ReliesOnCallers.insert(F);
  findCheckedReturns(Updating);
}

void ShardChecks::findMovers(const Module &M) {
  SmallVector<const Function *, 64> Work;
  for (const Function &F : M)
    if (any_of(instructions(F), [&](const Instruction &I) { return mayMove(I); }))
      Work.push_back(&F);
  while (!Work.empty()) {
    const Function *F = Work.pop_back_val();
    if (!Movers.insert(F).second)
      continue;
    for (const User *Mention : F->users())
      if (const auto *Call = dyn_cast<CallBase>(Mention); Call && mayMove(*Call))
        Work.push_back(Call->getFunction());
  }
}

/// One check beside a rare call of unknown code then serves all of a function's callers.
void ShardChecks::findCheckedReturns(ArrayRef<Function *> Updating) {
  ChecksForCallers = ReliesOnCallers;
  SmallVector<const Function *, 64> Work;
  auto Examine = [&](const Instruction &I) {
    if (mayMove(I) && endsFunction(I) && ChecksForCallers.erase(I.getFunction()))
      Work.push_back(I.getFunction());
  };
  for (const Function *F : Updating)
    for_each(instructions(*F), Examine);
  while (!Work.empty())
    for (const User *Mention : Work.pop_back_val()->users())
      if (const auto *Call = dyn_cast<CallBase>(Mention))
        Examine(*Call);
}

bool ShardChecks::mayMove(const Instruction &I) const {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return false;
  const Function *Callee = fixedCallee(*Call);
  return Callee ? Movers.contains(Callee) && !ChecksForCallers.contains(Callee) &&
                      !Call->doesNotReturn()
                : maySwitchStacks(*Call) && !(CallersCheck && atMostAllocates(*Call));
}

bool ShardChecks::needsShard(const Instruction &I) const {
  if (isa<ReturnInst>(I))
    return ChecksForCallers.contains(I.getFunction());
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && (IsUpdate(I) || ReliesOnCallers.contains(Call->getCalledFunction()));
}

SmallVector<Instruction *, 8> ShardChecks::place(Function &F) const {
  // First, which blocks lead to an update before any call that may move. A landing pad has its own
  // check, since the exception may come from any thread.
  DenseMap<const BasicBlock *, bool> NeedsOnEntry;
  SmallVector<const BasicBlock *, 32> Work;
  for (const BasicBlock &Block : F) {
    const auto First =
        find_if(Block, [&](const Instruction &I) { return needsShard(I) || mayMove(I); });
    if (First != Block.end() && (NeedsOnEntry[&Block] = needsShard(*First)))
      Work.push_back(&Block);
  }
  while (!Work.empty())
    if (const BasicBlock *Block = Work.pop_back_val(); !Block->isLandingPad())
      for (const BasicBlock *Before : predecessors(Block))
        if (NeedsOnEntry.try_emplace(Before, true).second)
          Work.push_back(Before);

  SmallVector<Instruction *, 8> Places;
  SmallVector<std::pair<BasicBlock *, BasicBlock *>, 8> Edges;
  for (BasicBlock &Block : F) {
    bool Needed = false;
    for (BasicBlock *Next : successors(&Block)) {
      if (Next->isLandingPad() || !NeedsOnEntry.lookup(Next))
        continue;
      if (mayMove(*Block.getTerminator()))
        Edges.emplace_back(&Block, Next);
      else
        Needed = true;
    }
    Instruction *FirstNeed = nullptr; // of those that follow in this block
    for (Instruction &I : reverse(Block)) {
      if (mayMove(I) && std::exchange(Needed, false))
        Places.push_back(FirstNeed ? FirstNeed : I.getNextNode());
      if (needsShard(I) || mayMove(I))
        FirstNeed = (Needed = needsShard(I)) && IsUpdate(I) ? &I : nullptr;
    }
    if (Needed && (Block.isLandingPad() || (Block.isEntryBlock() && !ReliesOnCallers.contains(&F))))
      Places.push_back(FirstNeed ? FirstNeed : startOf(Block));
  }
  for (const auto &[From, To] : Edges)
    Places.push_back(startOf(To->getSinglePredecessor() ? *To : *SplitEdge(From, To)));
  return Places;
}

} // namespace tally
