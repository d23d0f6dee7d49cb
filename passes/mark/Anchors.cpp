#include "mark/Anchors.h"

#include "plan/Marker.h"
#include "select/Api.h"
#include "select/Points.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

namespace tally {
namespace {

/// Stand in for a successor's index in the key of an anchor that is not on an edge.
constexpr unsigned AtStart = ~0U - 2, AfterCall = ~0U - 3;

/// The time that LLVM takes to find a register for what such a pad reads grows with the square of
/// the calls that lead to it, so that stays in memory.
bool isInBusyLandingPad(const User *Access) {
  constexpr unsigned ManyCalls = 64;
  const BasicBlock *Block = cast<Instruction>(Access)->getParent();
  return Block->isLandingPad() && Block->hasNPredecessorsOrMore(ManyCalls);
}

/// The personality routine for a function that gets its first landing pad. Every routine can run a
/// cleanup, but LLVM will not inline between functions whose routines differ, so reuse the
/// module's.
Constant *personalityFor(Module &M) {
  for (const StringRef Name : {"__gxx_personality_v0", "rust_eh_personality"})
    if (Function *Known = M.getFunction(Name))
      return Known;
  auto *Signature = FunctionType::get(Type::getInt32Ty(M.getContext()), /*isVarArg=*/true);
  return cast<Constant>(M.getOrInsertFunction("__gcc_personality_v0", Signature).getCallee());
}

/// The type of the function's landing pads, which must all agree.
Type *exceptionType(const Function &F) {
  for (const BasicBlock &Block : F)
    if (Block.isLandingPad())
      return Block.getLandingPadInst()->getType();
  LLVMContext &Context = F.getContext();
  return StructType::get(pointerTo(Type::getInt8Ty(Context)), Type::getInt32Ty(Context));
}

/// A computed goto's edge cannot be split, but its label can move to a new block.
void moveLabel(IndirectBrInst &Jump, BasicBlock *Label, BasicBlock *Between) {
  if (BlockAddress *Address = BlockAddress::lookup(Label)) {
    Address->replaceUsesWithIf(BlockAddress::get(Between),
                               [](const Use &Taken) { return !isa<CallBrInst>(Taken.getUser()); });
    if (Address->use_empty())
      Address->destroyConstant();
  }
  for (unsigned Index = Jump.getNumDestinations(); Index-- > 0;) {
    if (Jump.getDestination(Index) != Label)
      continue;
    // Repeats of a label become edges of the new block, which has no phi.
    if (is_contained(Jump.successors(), Between))
      Label->removePredecessor(Jump.getParent(), /*KeepOneInputPHIs=*/true);
    Jump.setSuccessor(Index, Between);
  }
}

} // namespace

/// A placeholder is a dummy instruction that serves as an anchor. It is put as early as possible,
/// so that its probes run before those that are anchored at the program's own instructions.
Instruction *Anchors::placeholderBefore(Instruction *Next) {
  IRBuilder<> Builder(Next);
  return Placeholders.emplace_back(Builder.Insert(new FreezeInst(Builder.getFalse())));
}

Instruction *Anchors::startOfBlock(BasicBlock &Block) {
  Instruction *&Anchor = Known[{&Block, AtStart}];
  if (!Anchor)
    Anchor = placeholderBefore(startOf(Block));
  return Anchor;
}

BasicBlock *Anchors::blockOnEdge(Edge Way) {
  BasicBlock *From = Way.From->getParent();
  BasicBlock *To = Way.From->getSuccessor(Way.Successor);
  if (To->getSinglePredecessor())
    return To;
  if (To->isLandingPad())
    return SplitBlockPredecessors(To, From, ".tally");

  BasicBlock *Between = BasicBlock::Create(F.getContext(), "tally.edge", &F, To);
  IRBuilder<>(Between).CreateBr(To)->setDebugLoc(Way.From->getDebugLoc());
  if (auto *Jump = dyn_cast<IndirectBrInst>(Way.From))
    moveLabel(*Jump, To, Between);
  else
    Way.From->setSuccessor(Way.Successor, Between);
  for (PHINode &Phi : To->phis())
    Phi.setIncomingBlock(Phi.getBasicBlockIndex(From), Between);
  return Between;
}

Instruction *Anchors::onEdge(Edge Way) {
  // A computed goto may list a label many times, but has one way there.
  if (isa<IndirectBrInst>(Way.From))
    Way.Successor =
        GetSuccessorNumber(Way.From->getParent(), Way.From->getSuccessor(Way.Successor));
  if (Instruction *Anchor = Known.lookup({Way.From, Way.Successor}))
    return Anchor;
  Instruction *Anchor = startOfBlock(*blockOnEdge(Way));
  return Known[{Way.From, Way.Successor}] = Anchor;
}

Instruction *Anchors::afterReturn(CallBase &Call) {
  if (Call.isTerminator())
    return onEdge({&Call, 0});
  Instruction *&Anchor = Known[{&Call, AfterCall}];
  if (!Anchor)
    Anchor = placeholderBefore(Call.getNextNode());
  return Anchor;
}

bool Anchors::mayThrow(const CallInst &Call) const {
  if (F.doesNotThrow() || Call.doesNotThrow() || Call.isMustTailCall() || Call.isInlineAsm() ||
      isa<IntrinsicInst>(Call))
    return false;
  const GlobalValue *Callee = directCallee(Call);
  return !Callee || !isTallyFunction(*Callee);
}

BasicBlock *Anchors::addLandingPad() {
  if (!F.hasPersonalityFn())
    F.setPersonalityFn(personalityFor(*F.getParent()));
  if (!Exception)
    Exception = exceptionType(F);
  BasicBlock *Block = BasicBlock::Create(F.getContext(), "tally.unwind", &F);
  IRBuilder<> Builder(Block);
  LandingPadInst *Pad = Builder.CreateLandingPad(Exception, 0);
  Pad->setCleanup(true);
  Builder.CreateResume(Pad);
  return Block;
}

void Anchors::seeAllExceptions() {
  if (std::exchange(SeesAllExceptions, true))
    return;
  for (BasicBlock &Block : F)
    if (Block.isLandingPad())
      Block.getLandingPadInst()->setCleanup(true);
}

Instruction *Anchors::onUnwind(CallBase &Call) {
  if (isa<InvokeInst>(Call)) {
    seeAllExceptions();
    return onEdge({&Call, 1});
  }
  auto *Plain = dyn_cast<CallInst>(&Call);
  if (!Plain || !mayThrow(*Plain))
    return nullptr;
  BasicBlock *&Pad = PadOfCall[Plain];
  if (!Pad)
    Pad = addLandingPad();
  return startOfBlock(*Pad);
}

Instruction *Anchors::onAnyUnwind(CallBase &Call) {
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call)) {
    seeAllExceptions();
    return startOfBlock(*Invoke->getUnwindDest());
  }
  auto *Plain = dyn_cast<CallInst>(&Call);
  if (!Plain || !mayThrow(*Plain))
    return nullptr;
  if (!SharedPad)
    SharedPad = addLandingPad();
  PadOfCall[Plain] = SharedPad;
  return startOfBlock(*SharedPad);
}

SmallVector<Instruction *, 2> Anchors::returns() {
  SmallVector<Instruction *, 2> Found;
  for (BasicBlock &Block : F) {
    if (CallInst *Tail = Block.getTerminatingMustTailCall())
      Found.push_back(Tail);
    else if (isa<ReturnInst>(Block.getTerminator()))
      Found.push_back(Block.getTerminator());
  }
  return Found;
}

SmallVector<Instruction *, 2> Anchors::unwinds() {
  seeAllExceptions();
  SmallVector<CallInst *, 8> Bare;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I); Call && mayThrow(*Call) && !PadOfCall.count(Call))
      Bare.push_back(Call);
  if (!Bare.empty()) {
    BasicBlock *Shared = addLandingPad();
    for (CallInst *Call : Bare)
      PadOfCall[Call] = Shared;
  }

  SmallVector<Instruction *, 2> Found;
  for (BasicBlock &Block : F)
    if (isa<ResumeInst>(Block.getTerminator()))
      Found.push_back(Block.getTerminator());
  return Found;
}

AllocaInst *Anchors::addVariable() {
  IRBuilder<> Builder(&F.getEntryBlock().front());
  AllocaInst *Variable = Builder.CreateAlloca(Builder.getInt64Ty(), nullptr, "tally.variable");
  Builder.SetInsertPoint(startOf(F.getEntryBlock()));
  Builder.CreateStore(Builder.getInt64(0), Variable);
  return Variables.emplace_back(Variable);
}

void Anchors::finish() {
  // From the end, so that each split moves few instructions.
  for (auto &[Call, Pad] : reverse(PadOfCall))
    changeToInvokeAndSplitBasicBlock(Call, Pad);
  for (Instruction *Placeholder : Placeholders)
    Placeholder->eraseFromParent();

  // After a longjmp only memory has the last value.
  const bool MayJump = !Variables.empty() && F.callsFunctionThatReturnsTwice();
  SmallVector<AllocaInst *, 4> InRegisters;
  for (AllocaInst *Variable : Variables) {
    if (!MayJump && none_of(Variable->users(), isInBusyLandingPad)) {
      InRegisters.push_back(Variable);
      continue;
    }
    for (User *Access : Variable->users()) {
      if (auto *Load = dyn_cast<LoadInst>(Access))
        Load->setVolatile(true);
      else
        cast<StoreInst>(Access)->setVolatile(true);
    }
  }
  if (!InRegisters.empty()) {
    DominatorTree Dominators(F);
    PromoteMemToReg(InRegisters, Dominators);
  }
}

} // namespace tally
