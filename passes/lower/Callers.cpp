// A function on the way to a site of `by caller` or `by stack` becomes:
//
//   is_callback = call.callee != self;           unless only described calls can reach it
//   if (is_callback) __tally_callback_begin(&saved);
//   frames = call.frames; stack = call.stack; call.callee = 0;
//   ...
//   call = {g, its path, __tally_stack_extend(stack, frames)};
//   g();
//   call.callee = 0;                             if g may have left it set
//   ...
//   if (is_callback) __tally_callback_end(&saved);
//
// A call whose path is empty hands on `frames` and `stack` as they came. A tail call gets two
// forms, of which only a callback's keeps its frame.
#include "lower/Callers.h"

#include "lower/ModuleDescriptor.h"
#include "lower/TailCalls.h"
#include "lower/ThreadCall.h"
#include "mark/Purity.h"
#include "plan/CallPaths.h"
#include "plan/Marker.h"
#include "select/Points.h"
#include "select/Select.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

namespace tally {
namespace {

/// These carry what describeCalls() found over the steps between it and bracketDescribedCalls().
constexpr StringLiteral DescribedMetadata = "tally.described";
constexpr StringLiteral ChecksCalleeAttribute = "tally-checks-callee";

/// The `callee` of a direct call. It is no address, since taking that would make the dynamic linker
/// bind the symbol at once. It fits an instruction's 32 bits.
Constant *calleeId(const GlobalValue &Callee) {
  const StringRef Name = GlobalValue::dropLLVMManglingEscape(Callee.getName());
  // An ifunc leads straight to a function of another name.
  const bool IsSystem = isa<GlobalIFunc>(Callee) || isSystemSymbol(Name);
  const uint64_t Hash = (xxHash64(Name) | uint64_t(INT32_MIN)) & ~uint64_t(TALLY_CALLEE_IS_SYSTEM);
  return ConstantInt::get(Type::getInt64Ty(Callee.getContext()),
                          Hash | (IsSystem ? TALLY_CALLEE_IS_SYSTEM : 0));
}

/// The body that the call is sure to run, or one from the same source.
Function *knownCallee(const CallBase &Call) {
  auto *Callee = dyn_cast_or_null<Function>(directCallee(Call));
  return Callee && !Callee->isDeclarationForLinker() && !Callee->isInterposable() ? Callee
                                                                                  : nullptr;
}

class CallDescriber {
public:
  CallDescriber(Module &M, const Plan &P)
      : M(M), P(P), KeepsStacks(usesKey(P.Rules, TALLY_KEY_STACK)) {}

  std::vector<Function *> run();

private:
  struct PathCall {
    CallBase *Call;
    SmallVector<StringRef, 4> Path;
  };
  struct Body {
    std::vector<PathCall> Calls;
    bool ReadsFrames = false; ///< It needs to know its caller.
  };

  void collect(Function &F, CallPaths &Paths);
  Constant *framesOf(ArrayRef<StringRef> Path, bool EndsAtSite);
  Constant *idOf(const GlobalValue &Callee);
  Value *ownStack(Instruction &Before);
  void setKey(Marker &Site, ArrayRef<StringRef> Path);
  void describe(CallBase &Call, ArrayRef<StringRef> Path);
  void lower(Function &F, const Body &Found);

  Module &M;
  const Plan &P;
  const bool KeepsStacks;
  MapVector<Function *, Body> Bodies;
  StringMap<Constant *> FramesByContents;
  DenseMap<const GlobalValue *, Constant *> Ids;

  // Of the function that is being lowered.
  Instruction *GivenFrames = nullptr, *GivenStack = nullptr;
  SmallVector<Instruction *, 4> OwnStacks;
  DominatorTree Dominators;
  LoopInfo Loops;
};

void CallDescriber::collect(Function &F, CallPaths &Paths) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallBase>(&I);
    const auto Path = Call ? Paths.of(*Call) : std::nullopt;
    if (!Path)
      continue;
    Call = CallPaths::detach(*Call);
    // A coroutine that is not yet split would keep its first caller when another resumes it.
    if (isa<IntrinsicInst>(Call) || F.isPresplitCoroutine())
      continue;
    Body &Found = Bodies[&F];
    Found.ReadsFrames |= KeepsStacks || Path->size() == (isa<Marker>(Call) ? 1 : 0);
    Found.Calls.push_back({Call, *Path});
    if (!isa<Marker>(Call))
      Call->setMetadata(DescribedMetadata, MDNode::get(M.getContext(), {}));
  }
}

/// The address of a struct tally_frames.
Constant *CallDescriber::framesOf(ArrayRef<StringRef> Path, bool EndsAtSite) {
  const StringRef Nul("\0", 1);
  tally_frames Head{0, uint32_t(Path.size()), EndsAtSite};
  const std::string Names = join(Path, Nul) + '\0';
  auto Bytes = [&] { return std::string(reinterpret_cast<char *>(&Head), sizeof Head) + Names; };
  Constant *&Known = FramesByContents[Bytes()];
  if (!Known) {
    Head.hash = xxHash64(Bytes());
    Constant *Contents = ConstantDataArray::getString(M.getContext(), Bytes(), /*AddNull=*/false);
    GlobalVariable *Variable = addVariable(M, "__tally.path", Contents, /*IsConstant=*/true);
    Variable->setLinkage(GlobalValue::PrivateLinkage);
    Known = ConstantExpr::getPtrToInt(Variable, M.getDataLayout().getIntPtrType(M.getContext()));
  }
  return Known;
}

Constant *CallDescriber::idOf(const GlobalValue &Callee) {
  Constant *&Known = Ids[&Callee];
  return Known ? Known : Known = calleeId(Callee);
}

Value *extendStack(IRBuilderBase &Builder, Value *Stack, Value *Frames) {
  return callRuntime(Builder, "__tally_stack_extend", Stack->getType(), {Stack, Frames});
}

/// The stack of the function's callers. It is looked up as late as can be, but outside loops, so a
/// function that calls others only on rare paths pays only there.
Value *CallDescriber::ownStack(Instruction &Before) {
  constexpr size_t MaxTried = 16;
  for (Instruction *Known : ArrayRef<Instruction *>(OwnStacks).take_back(MaxTried))
    if (Dominators.dominates(Known, &Before))
      return Known;
  Instruction *Place = &Before;
  while (const Loop *Around = Loops.getLoopFor(Place->getParent()))
    Place = Dominators[Around->getHeader()]->getIDom()->getBlock()->getTerminator();
  // Nothing may come between the description of an invoke and the invoke.
  if (Place != &Before && isa<InvokeInst>(Place))
    Place = startOf(*Place->getParent());
  if (!Dominators.dominates(GivenStack, Place))
    Place = GivenStack->getNextNode();
  IRBuilder<> Builder(Place);
  OwnStacks.push_back(cast<Instruction>(extendStack(Builder, GivenStack, GivenFrames)));
  return OwnStacks.back();
}

/// The path's last function holds the site.
void CallDescriber::setKey(Marker &Site, ArrayRef<StringRef> Path) {
  IRBuilder<> Builder(&Site);
  Value *Key = nullptr;
  if (P.descriptor(Site.descriptor()).Key == TALLY_KEY_STACK)
    Key = extendStack(Builder, ownStack(Site), framesOf(Path, true));
  else
    Key = callRuntime(Builder, "__tally_stack_of_last", Builder.getIntPtrTy(M.getDataLayout()),
                      Path.size() > 1 ? cast<Value>(framesOf(Path[Path.size() - 2], false))
                                      : GivenFrames);
  Site.setKey(Builder.CreateZExt(Key, Builder.getInt64Ty()));
}

void CallDescriber::describe(CallBase &Call, ArrayRef<StringRef> Path) {
  bool ReadsFrames = true, ChecksCallee = true;
  // The linker may choose another copy of an inline function, which was optimised differently.
  if (Function *Callee = knownCallee(Call); Callee && Callee->hasExactDefinition()) {
    const auto Found = Bodies.find(Callee);
    ReadsFrames = Found != Bodies.end() && Found->second.ReadsFrames;
    ChecksCallee = Found == Bodies.end() || Callee->hasFnAttribute(ChecksCalleeAttribute);
    // A callee without paths may still call back, if it was left uninstrumented.
    ReadsFrames |= Found == Bodies.end();
  }
  if (!ReadsFrames && !ChecksCallee)
    return;
  Value *Stack = !KeepsStacks ? nullptr : Path.empty() ? GivenStack : ownStack(Call);
  IRBuilder<> Builder(&Call);
  ThreadCall State(Builder);
  if (ReadsFrames)
    State.store(ThreadCall::Frames, Path.empty()
                                        ? cast<Value>(GivenFrames)
                                        : framesOf(KeepsStacks ? Path : Path.take_back(), false));
  if (Stack)
    State.store(ThreadCall::Stack, Stack);
  const GlobalValue *Direct = directCallee(Call);
  if (ChecksCallee)
    State.store(ThreadCall::Callee,
                Direct ? idOf(*Direct)
                       : Builder.CreatePtrToInt(Call.getCalledOperand(), Builder.getInt64Ty()));
}

void CallDescriber::lower(Function &F, const Body &Found) {
  hoistStaticAllocas(F.getEntryBlock());
  const bool ChecksCallee = F.hasFnAttribute(ChecksCalleeAttribute);
  if (Found.ReadsFrames || ChecksCallee) {
    IRBuilder<> Builder(startOf(F.getEntryBlock()));
    ThreadCall State(Builder);
    if (ChecksCallee)
      State.clearCallee();
    GivenFrames = Found.ReadsFrames ? State.load(ThreadCall::Frames) : nullptr;
    GivenStack = KeepsStacks ? State.load(ThreadCall::Stack) : nullptr;
  }
  if (KeepsStacks) {
    OwnStacks.clear();
    Dominators.recalculate(F);
    Loops.releaseMemory();
    Loops.analyze(Dominators);
  }
  for (const auto &[Call, Path] : Found.Calls) {
    if (auto *Site = dyn_cast<Marker>(Call))
      setKey(*Site, Path);
    else
      describe(*Call, Path);
  }
}

std::vector<Function *> CallDescriber::run() {
  CallPaths Paths(M);
  if (!Paths.exist())
    return {};
  for (Function &F : M)
    collect(F, Paths);
  Paths.erase();

  std::vector<Function *> Changed, Optimized;
  for (const auto &[F, Found] : Bodies) {
    const bool IsPrivate =
        F->hasLocalLinkage() && all_of(F->uses(), [](const Use &Mention) {
          const auto *Call = dyn_cast<CallBase>(Mention.getUser());
          return isa<BlockAddress>(Mention.getUser()) ||
                 (Call && Call->isCallee(&Mention) && Call->getMetadata(DescribedMetadata));
        });
    if (!IsPrivate)
      F->addFnAttr(ChecksCalleeAttribute);
    Changed.push_back(F);
    if (!F->hasOptNone())
      Optimized.push_back(F);
  }
  for (const auto &[F, Found] : Bodies)
    lower(*F, Found);
  eliminateTailCalls(Optimized);
  return Changed;
}

/// The next instruction that will take code.
Instruction *nextRealInstruction(Instruction *I) {
  while (isa<PHINode, DbgInfoIntrinsic, BitCastInst>(I) || I->isLifetimeStartOrEnd())
    I = I->getNextNode();
  return I;
}

/// If the call will be compiled to a jump, gives its block a return of its own and returns that.
ReturnInst *returnOfTailCall(CallBase &Call) {
  if (!Call.isTailCall())
    return nullptr;
  Instruction *Next = nextRealInstruction(Call.getNextNode());
  BasicBlock *Shared = isa<BranchInst>(Next) ? Call.getParent()->getSingleSuccessor() : nullptr;
  auto *Return = dyn_cast<ReturnInst>(Shared ? nextRealInstruction(&Shared->front()) : Next);
  if (!Return || !Shared)
    return Return;
  return FoldReturnIntoUncondBranch(Return, Shared, Call.getParent());
}

/// Returns whether the function is a callback this time, having saved the thread's struct if so.
Value *checkCallee(Function &F, Value *Saved, ArrayRef<const GlobalValue *> Aliases) {
  IRBuilder<> Builder(startOf(F.getEntryBlock()));
  Value *Described = ThreadCall(Builder).load(ThreadCall::Callee);
  SmallVector<Value *, 2> Selves{calleeId(F)};
  if (!F.hasLocalLinkage() || F.hasAddressTaken())
    Selves.push_back(ConstantExpr::getPtrToInt(&F, Builder.getInt64Ty()));
  for (const GlobalValue *Alias : Aliases)
    Selves.push_back(calleeId(*Alias));

  BasicBlock *Entry = Builder.GetInsertBlock();
  BasicBlock *Rest = Entry->splitBasicBlock(Builder.GetInsertPoint());
  Entry->getTerminator()->eraseFromParent();
  PHINode *IsCallback = IRBuilder<>(&Rest->front()).CreatePHI(Builder.getInt1Ty(), 2);
  Builder.SetInsertPoint(Entry);
  for (Value *Self : Selves) {
    BasicBlock *Other = BasicBlock::Create(F.getContext(), "", &F);
    const bool IsLast = Self == Selves.back();
    Builder.CreateCondBr(Builder.CreateICmpNE(Described, Self), Other, Rest,
                         IsLast ? rarely(F.getContext()) : nullptr);
    IsCallback->addIncoming(Builder.getFalse(), Builder.GetInsertBlock());
    Builder.SetInsertPoint(Other);
  }
  ThreadCall::beginCallback(Builder, Saved);
  Builder.CreateBr(Rest);
  IsCallback->addIncoming(Builder.getTrue(), Builder.GetInsertBlock());
  return IsCallback;
}

/// Adds a copy of the tail call for a callback to make. Returns the copy's return.
Instruction *copyForCallback(CallInst &Call, Value *IsCallback) {
  BasicBlock *Head = Call.getParent();
  BasicBlock *Tail = Head->splitBasicBlock(&Call);
  ValueToValueMapTy Copies;
  BasicBlock *Copy = CloneBasicBlock(Tail, Copies, "", Head->getParent());
  remapInstructionsInBlocks(SmallVector<BasicBlock *, 1>{Copy}, Copies);
  cast<CallInst>(Copies[&Call])->setTailCallKind(CallInst::TCK_None);
  Head->getTerminator()->eraseFromParent();
  IRBuilder<>(Head).CreateCondBr(IsCallback, Copy, Tail, rarely(Call.getContext()));
  return Copy->getTerminator();
}

/// The tail calls of a function, by their returns.
using TailCalls = SmallMapVector<ReturnInst *, CallInst *, 2>;

void bracketCallback(Function &F, const TailCalls &Tails, ArrayRef<const GlobalValue *> Aliases) {
  SmallVector<ReturnInst *, 4> Returns;
  for (BasicBlock &Block : F)
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
      Returns.push_back(Return);

  hoistStaticAllocas(F.getEntryBlock());
  Value *Saved = IRBuilder<>(&F.getEntryBlock().front())
                     .CreateAlloca(ThreadCall::type(*F.getParent()), nullptr, "tally.saved");
  Value *IsCallback = checkCallee(F, Saved, Aliases);
  for (ReturnInst *Return : Returns) {
    CallInst *Forced = Return->getParent()->getTerminatingMustTailCall();
    CallInst *Tail = Forced ? Forced : Tails.lookup(Return);
    // Only a jump can hand on variable arguments.
    if (Forced && F.isVarArg())
      continue;
    IRBuilder<> Builder(Tail ? copyForCallback(*Tail, IsCallback) : Return);
    if (!Tail)
      guard(Builder, IsCallback, rarely(F.getContext()));
    ThreadCall::endCallback(Builder, Saved);
  }
}

/// A callee that is not instrumented leaves its name in the struct, where a signal handler or a
/// later callback would take it for a call that is still under way.
void clearAfterCalls(Function &F, const TailCalls &Tails,
                     function_ref<bool(const CallBase &)> LeavesClear) {
  SmallPtrSet<const CallBase *, 4> Jumps;
  for (const auto &[Return, Call] : Tails)
    Jumps.insert(Call);
  SmallSetVector<Instruction *, 16> Places;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (isa<LandingPadInst>(I) || (isa<CallInst>(I) && cast<CallInst>(I).canReturnTwice()))
      Places.insert(I.getNextNode());
    if (!Call || !Call->getMetadata(DescribedMetadata))
      continue;
    Call->setMetadata(DescribedMetadata, nullptr);
    if (Jumps.contains(Call) || Call->doesNotReturn() || LeavesClear(*Call))
      continue;
    auto *Invoke = dyn_cast<InvokeInst>(Call);
    Places.insert(Invoke ? startOf(*Invoke->getNormalDest()) : Call->getNextNode());
  }
  for (Instruction *Place : Places) {
    IRBuilder<> Builder(Place);
    ThreadCall(Builder).clearCallee();
  }
}

} // namespace

std::vector<Function *> describeCalls(Module &M, const Plan &P) {
  return CallDescriber(M, P).run();
}

void bracketDescribedCalls(Module &M, ArrayRef<Function *> Functions) {
  if (Functions.empty())
    return;
  DenseMap<const Function *, TailCalls> Tails;
  for (Function *F : Functions) {
    SmallVector<CallBase *, 16> Described;
    for (Instruction &I : instructions(*F))
      if (I.getMetadata(DescribedMetadata))
        Described.push_back(cast<CallBase>(&I));
    TailCalls &Found = Tails[F];
    for (CallBase *Call : Described) {
      // A library's function is in no endless chain, so it may as well return here.
      const GlobalValue *Callee = directCallee(*Call);
      if (Callee && Callee->isDeclaration() && !Call->isMustTailCall() &&
          isSystemSymbol(Callee->getName()))
        continue;
      if (ReturnInst *Return = returnOfTailCall(*Call))
        Found[Return] = cast<CallInst>(Call);
    }
  }
  DenseMap<const GlobalObject *, SmallVector<const GlobalValue *, 1>> Aliases;
  for (const GlobalAlias &Alias : M.aliases())
    Aliases[Alias.getAliaseeObject()].push_back(&Alias);

  for (Function *F : Functions) {
    const TailCalls &Own = Tails.find(F)->second;
    clearAfterCalls(*F, Own, [&](const CallBase &Call) {
      const auto Found = Tails.find(knownCallee(Call));
      return Found != Tails.end() && Found->second.empty();
    });
    if (F->hasFnAttribute(ChecksCalleeAttribute))
      bracketCallback(*F, Own, Aliases.lookup(F));
    ThreadCall::finish(*F);
    F->removeFnAttr(ChecksCalleeAttribute);
    F->addFnAttr(InstrumentedAttribute);
  }
  // What LLVM inferred from the calls is false of this code, and LTO would act on it.
  forgetPurity(M, [](const Function &F) { return !F.isDeclaration(); });
}

} // namespace tally
