// A probe between a call and the return that follows it keeps the caller's frame on the stack.
// Updating before the call would free the frame, but would be wrong if the callee exits, throws or
// jumps. So a tail call that may be part of a cycle gets both forms:
//
//   if (this thread holds fewer than MaxKeptFrames such frames) { result = call; update; }
//   else { update; return call; }
//
// Each thread has one word of state: the stack pointer of its innermost kept frame, above the
// number of those frames. A longjmp or an exception leaves the word stale, which the next frame
// sees because it lies higher in the stack.
#include "lower/TailCalls.h"

#include "plan/Diagnostics.h"
#include "plan/Standby.h"
#include "plan/Target.h"
#include "select/Select.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/Scalar/TailRecursionElimination.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

namespace tally {
namespace {

constexpr uint64_t MaxKeptFrames = 256;
constexpr unsigned FrameCountBits = 16;
/// Bounds the search from one call to its returns, and so rules out loops.
constexpr unsigned MaxContinuationBlocks = 32;

/// Follows every path from a call to a return, to see whether anything but probes lies between.
class Continuation {
public:
  Continuation(CallBase &Call, const Plan &P) : Call(Call), P(P) {}

  /// Whether it would be a tail call without its probes.
  bool isTail() { return followAll(nullptr); }
  /// Fills an empty block with the probes, then the call, then the return.
  void emitProbesFirst(BasicBlock *Out) { followAll(Out); }

  bool HasProbes = false;
  bool MustFollowCall = false; ///< Some probe reads the result or the clock, or depends on order.

private:
  struct Path {
    SmallDenseMap<Value *, Value *, 8> Values; ///< What phis and copied instructions stand for.
    SmallVector<Instruction *, 2> AfterCall;   ///< The call, and what is computed from its result.
    bool Unwinds = false; ///< The call threw. A call within a cleanup is no tail call.

    Value *resolve(Value *V) const { return Values.count(V) ? Values.lookup(V) : V; }
    bool needsResult(Value *V) const { return is_contained(AfterCall, resolve(V)); }
    Instruction *copy(Instruction &I, BasicBlock *Out);
  };

  bool followAll(BasicBlock *Out);
  bool follow(Instruction *From, Path Way, BasicBlock *Out);
  bool followEdge(BasicBlock *From, BasicBlock *To, Path Way, BasicBlock *Out);
  bool followReturn(ReturnInst &Return, Path &Way, BasicBlock *Out);
  bool noteProbe(const Instruction &I, bool NeedsResult);
  static bool endsNoScope(const Instruction &I, const Path &Way);

  CallBase &Call;
  const Plan &P;
  unsigned BlocksLeft = 0;
};

Instruction *Continuation::Path::copy(Instruction &I, BasicBlock *Out) {
  Instruction *Copy = nullptr;
  if (auto *Invoke = dyn_cast<InvokeInst>(&I)) {
    Copy = createCallMatchingInvoke(Invoke);
  } else {
    Copy = I.clone();
    // A phi may stand for an instruction that was copied after the phi was passed.
    for (Use &Operand : Copy->operands())
      if (Value *Earlier = resolve(Operand))
        Operand = is_contained(AfterCall, Earlier) ? resolve(Earlier) : Earlier;
  }
  IRBuilder<>(Out).Insert(Copy);
  return cast<Instruction>(Values[&I] = Copy);
}

/// Such as the end of a timer that was off as its function began.
bool Continuation::endsNoScope(const Instruction &I, const Path &Way) {
  return isRuntimeCall(I) &&
         cast<CallInst>(I).getCalledOperand()->getName() == "__tally_scope_end" &&
         isa<ConstantInt>(Way.resolve(I.getOperand(0)));
}

bool Continuation::noteProbe(const Instruction &I, bool NeedsResult) {
  const auto *Mark = dyn_cast<Marker>(&I);
  if (!Mark && !isRuntimeCall(I))
    return false;
  if (Mark && readsSwitch(*Mark, P))
    return true;
  const StringRef Kind = Mark ? recordKind(P.descriptor(Mark->descriptor()).Op) : "";
  HasProbes = true;
  MustFollowCall |= NeedsResult || (Kind != "count" && Kind != "hist");
  return true;
}

bool Continuation::followAll(BasicBlock *Out) {
  BlocksLeft = MaxContinuationBlocks;
  Path Way;
  Way.AfterCall = {&Call};
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  if (!Invoke)
    return follow(Call.getNextNode(), Way, Out);
  Path Thrown = Way;
  Thrown.Unwinds = true;
  // Only a landing pad that was added for probes leads straight to a resume.
  return Invoke->getLandingPadInst()->getNumClauses() == 0 &&
         followEdge(Call.getParent(), Invoke->getUnwindDest(), Thrown, nullptr) &&
         followEdge(Call.getParent(), Invoke->getNormalDest(), Way, Out);
}

bool Continuation::followEdge(BasicBlock *From, BasicBlock *To, Path Way, BasicBlock *Out) {
  if (BlocksLeft == 0)
    return false;
  --BlocksLeft;
  Instruction *First = &To->front();
  for (; isa<PHINode, LandingPadInst>(First); First = First->getNextNode()) {
    if (auto *Phi = dyn_cast<PHINode>(First)) {
      Value *Incoming = Way.resolve(Phi->getIncomingValueForBlock(From));
      Way.Values[Phi] = Incoming;
    }
  }
  return follow(First, std::move(Way), Out);
}

bool Continuation::follow(Instruction *From, Path Way, BasicBlock *Out) {
  BasicBlock *Block = From->getParent();
  Instruction *End = Block->getTerminator();
  auto NeedsResult = [&](Instruction &I) {
    return any_of(I.operands(), [&](Value *Operand) { return Way.needsResult(Operand); });
  };
  for (Instruction &I : make_range(From->getIterator(), End->getIterator())) {
    if (isa<DbgInfoIntrinsic, AssumeInst, NoAliasScopeDeclInst>(I) || I.isLifetimeStartOrEnd())
      continue;
    if (!endsNoScope(I, Way) && !noteProbe(I, NeedsResult(I)) &&
        (I.mayReadFromMemory() || !isSafeToSpeculativelyExecute(&I)))
      return false;
    if (NeedsResult(I))
      Way.AfterCall.push_back(&I);
    else if (Out)
      Way.copy(I, Out);
  }

  if (auto *Return = dyn_cast<ReturnInst>(End))
    return followReturn(*Return, Way, Out);
  if (!isa<BranchInst, SwitchInst>(End))
    return isa<ResumeInst>(End) && Way.Unwinds;
  MustFollowCall |= NeedsResult(*End);
  Instruction *Copy = Out ? Way.copy(*End, Out) : nullptr;
  for (unsigned Index = 0; Index < End->getNumSuccessors(); ++Index) {
    BasicBlock *Next = Out ? BasicBlock::Create(Out->getContext(), "", Out->getParent()) : nullptr;
    if (Copy)
      Copy->setSuccessor(Index, Next);
    if (!followEdge(Block, End->getSuccessor(Index), Way, Next))
      return false;
  }
  return true;
}

bool Continuation::followReturn(ReturnInst &Return, Path &Way, BasicBlock *Out) {
  if (Out) {
    for (Instruction *I : Way.AfterCall)
      Way.copy(*I, Out);
    Way.copy(Return, Out);
    return true;
  }
  // LLVM also makes a loop of `return n + f(n - 1)`, and of `f(n - 1); return 0`.
  const bool IsRecursive = Call.getCalledFunction() == Call.getFunction();
  Value *Result = Return.getReturnValue();
  if (!Result || isa<UndefValue>(Way.resolve(Result)))
    return true;
  if (!Way.needsResult(Result))
    return IsRecursive;
  return MustFollowCall || all_of(drop_begin(Way.AfterCall), [&](const Instruction *I) {
           return isa<CastInst, ExtractValueInst, InsertValueInst>(I) ||
                  (IsRecursive && I->isAssociative());
         });
}

/// The calls in the function that LLVM could compile to jumps, were they in tail position.
SmallVector<CallBase *, 8> possibleTailCalls(Function &F, const TargetLibraryInfo &Library) {
  SmallVector<CallBase *, 8> Found;
  if (F.hasOptNone() || F.isPresplitCoroutine() || F.callsFunctionThatReturnsTwice() ||
      F.getFnAttribute("disable-tail-calls").getValueAsBool())
    return Found;
  // LLVM marks a call `tail` if it cannot reach the frame, but never marks an invoke.
  const bool HasFrame = any_of(instructions(F), [](Instruction &I) { return isa<AllocaInst>(I); });
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || Call->isInlineAsm() || isa<IntrinsicInst, Marker>(I) || isRuntimeCall(I))
      continue;
    const Function *Callee = Call->getCalledFunction();
    LibFunc Known;
    if (Callee && Callee->isDeclaration() && Library.getLibFunc(*Callee, Known))
      continue;
    if (!HasFrame || isa<InvokeInst>(I) || Call->isTailCall())
      Found.push_back(Call);
  }
  return Found;
}

/// The tail calls that may lead back to their own function by tail calls alone.
std::vector<CallBase *> tailCallsInCycles(Module &M, const Plan &P) {
  const TargetLibraryInfoImpl Target{Triple(M.getTargetTriple())};
  const TargetLibraryInfo Library(Target);
  // The graph of all calls is cut down to tail calls. One node stands for all other modules.
  CallGraph Graph(M);
  CallGraphNode *Outside = Graph.getExternalCallingNode();
  for (Function &F : M) {
    // The graph starts without the debug intrinsics.
    Graph.getOrInsertFunction(&F)->removeAllCalledFunctions();
    for (CallBase *Call : possibleTailCalls(F, Library)) {
      const Function *Callee = Call->getCalledFunction();
      const bool IsHere = Callee && !Callee->isDeclarationForLinker() && !Callee->isInterposable();
      if (Continuation(*Call, P).isTail())
        Graph[&F]->addCalledFunction(Call, IsHere ? Graph[Callee] : Outside);
    }
  }
  CallGraphNode *Root = Graph.getCallsExternalNode();
  for (Function &F : M)
    Root->addCalledFunction(nullptr, Graph[&F]);

  std::vector<CallBase *> Found;
  for (auto Component = scc_begin(Root); !Component.isAtEnd(); ++Component) {
    const SmallPtrSet<CallGraphNode *, 4> Members(Component->begin(), Component->end());
    for (CallGraphNode *Caller : *Component)
      for (const auto &[Call, Callee] : *Caller)
        if (Call && Members.contains(Callee))
          Found.push_back(cast<CallBase>(*Call));
  }
  return Found;
}

/// The functions that read and write a thread's word of state. They are functions so that a fiber
/// that moves to another thread during the call finds that thread's word.
struct FrameCounter {
  Function *Keep;    ///< Takes the stack pointer. Returns a token, or 0 if the frame must go.
  Function *Release; ///< Takes the token.

  /// `Own` is null for code without thread-local storage, whose threads then share one word.
  FrameCounter(Module &M, ModuleDescriptor &Data, Shard *Own);
};

FrameCounter::FrameCounter(Module &M, ModuleDescriptor &Data, Shard *Own) {
  IRBuilder<> Builder(M.getContext());
  Type *Int64 = Builder.getInt64Ty();
  Constant *Zero = Builder.getInt64(0), *One = Builder.getInt64(1);
  Value *Shared = Own ? nullptr : addVariable(M, "__tally.frames", Zero);
  auto FindState = [&]() -> Value * {
    if (Shared)
      return Shared;
    Instruction *End = Builder.CreateUnreachable();
    Builder.SetInsertPoint(End);
    Value *Word = Builder.CreateConstGEP1_64(Int64, Own->find(Builder), TALLY_SHARD_FRAMES);
    Builder.SetInsertPoint(End->getParent());
    End->eraseFromParent();
    return Word;
  };
  auto ReturnZeroIf = [&](Value *Condition) {
    BasicBlock *Refuse = BasicBlock::Create(M.getContext(), "", Keep);
    BasicBlock *Next = BasicBlock::Create(M.getContext(), "", Keep);
    Builder.CreateCondBr(Condition, Refuse, Next, rarely(M.getContext()));
    IRBuilder<>(Refuse).CreateRet(Zero);
    Builder.SetInsertPoint(Next);
  };

  // The token is the complement of the old word, which is never all ones.
  Keep = beginFunction(Builder, M, "__tally.keep_frame", Int64, Int64);
  // Until the module is registered there may be no thread-local storage.
  ReturnZeroIf(Builder.CreateIsNull(Data.load(Builder, offsetof(tally_module, state))));
  Value *State = FindState();
  Value *Old = Builder.CreateLoad(Int64, State);
  Value *Count = Builder.CreateAnd(Old, maskTrailingOnes<uint64_t>(FrameCountBits));
  Value *Innermost = Builder.CreateXor(Old, Count);
  Value *Here = Builder.CreateShl(Keep->getArg(0), FrameCountBits);
  Count =
      Builder.CreateAdd(Count, Builder.CreateZExt(Builder.CreateICmpULT(Here, Innermost), Int64));
  Count = Builder.CreateSelect(Builder.CreateICmpUGT(Here, Innermost), One, Count);
  ReturnZeroIf(Builder.CreateICmpUGT(Count, Builder.getInt64(MaxKeptFrames)));
  Builder.CreateStore(Builder.CreateOr(Here, Count), State);
  Builder.CreateRet(Builder.CreateNot(Old));

  Release = beginFunction(Builder, M, "__tally.release_frame", Builder.getVoidTy(), Int64);
  State = FindState();
  Builder.CreateStore(Builder.CreateNot(Release->getArg(0)), State);
  Builder.CreateRetVoid();
}

void addBothForms(CallBase &Call, const Plan &P, const FrameCounter &Frames) {
  Function &F = *Call.getFunction();
  BasicBlock *ProbesFirst = BasicBlock::Create(F.getContext(), "tally.tail", &F);
  Continuation(Call, P).emitProbesFirst(ProbesFirst);

  BasicBlock *Head = Call.getParent();
  hoistStaticAllocas(*Head);
  BasicBlock *CallFirst = Head->splitBasicBlock(&Call);
  Head->getTerminator()->eraseFromParent();
  IRBuilder<> Builder(Head);
  Builder.SetCurrentDebugLocation(Call.getDebugLoc());
  Value *Stack = Builder.CreatePtrToInt(stackPointer(Builder), Builder.getInt64Ty());
  CallInst *Token = Builder.CreateCall(Frames.Keep, Stack);
  Builder.CreateCondBr(Builder.CreateIsNull(Token), ProbesFirst, CallFirst, rarely(F.getContext()));

  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  Builder.SetInsertPoint(Invoke ? startOf(*SplitEdge(CallFirst, Invoke->getNormalDest()))
                                : Call.getNextNode());
  CallInst *Release = Builder.CreateCall(Frames.Release, Token);

  // x86-64 code finds its shard without holding the address of a thread-local variable in a
  // register.
  if (isX64(*F.getParent())) {
    for (CallInst *Helper : {Token, Release}) {
      InlineFunctionInfo Unused;
      InlineFunction(*Helper, Unused);
    }
  }
}

} // namespace

SmallVector<Function *, 4> boundTailCalls(Module &M, const Plan &P, ModuleDescriptor &Data,
                                          Shard &Own) {
  const auto Resolvers = resolversIn(M);
  std::optional<FrameCounter> Counters[2];
  SmallSetVector<Function *, 4> Changed;
  for (CallBase *Call : tailCallsInCycles(M, P)) {
    Function *F = Call->getFunction();
    Continuation After(*Call, P);
    if (!After.isTail() || !After.HasProbes || Resolvers.contains(F))
      continue;
    if (After.MustFollowCall) {
      remarkMissed(*Call->getParent(), Call->getDebugLoc(), [&] {
        return "a tail call in " + demangle(F->getName().str()) +
               " now takes stack, since a timer or another probe must run after it returns";
      });
      continue;
    }
    const bool ThreadLocal = hasThreadLocalStorage(*F);
    std::optional<FrameCounter> &Frames = Counters[ThreadLocal];
    addBothForms(*Call, P,
                 Frames ? *Frames : Frames.emplace(M, Data, ThreadLocal ? &Own : nullptr));
    Changed.insert(F);
  }
  for (const auto &Frames : Counters)
    if (Frames && Frames->Keep->use_empty())
      for (Function *Inlined : {Frames->Keep, Frames->Release})
        Inlined->eraseFromParent();
  return {Changed.begin(), Changed.end()};
}

void eliminateTailCalls(ArrayRef<Function *> Functions) {
  if (Functions.empty())
    return;
  PassBuilder Builder;
  ModuleAnalysisManager ModuleAnalyses;
  FunctionAnalysisManager Analyses;
  Builder.registerFunctionAnalyses(Analyses);
  Analyses.registerPass([&] { return ModuleAnalysisManagerFunctionProxy(ModuleAnalyses); });
  for (Function *F : Functions)
    TailCallElimPass().run(*F, Analyses);
}

} // namespace tally
