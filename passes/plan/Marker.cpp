#include "plan/Marker.h"

#include "plan/Standby.h"

#include "llvm/Support/Regex.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace tally {
namespace {

constexpr StringLiteral MarkerName = "__tally.marker";
constexpr StringLiteral FenceName = "__tally.fence";

Function *declare(Module &M, StringRef Name, Type *Result) {
  if (Function *Known = M.getFunction(Name))
    return Known;
  Type *Int64 = Type::getInt64Ty(M.getContext());
  auto *Signature =
      FunctionType::get(Result, {Type::getInt32Ty(M.getContext()), Int64, Int64}, false);
  Function *F = Function::Create(Signature, Function::ExternalLinkage, Name, M);
  for (auto Kind :
       {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoFree, Attribute::NoSync})
    F->addFnAttr(Kind);
  if (Name == MarkerName)
    setOnlyTouchesHiddenMemory(*F);
  return F;
}

/// A program's own function may begin with `tally_`, so those of <tally.h> are listed.
bool isTallyName(StringRef Name) {
  static const Regex Pattern("^__tally[._]|^tally_(count(_rated|f)?|hist|gauge|capacity|pulse|tick|"
                             "begin|end|scope_(open|close)|pushf?|pop|event(_u?int|s_enabled)?|"
                             "dump|reset)$");
  return Pattern.match(Name);
}

Marker *call(IRBuilderBase &Builder, StringRef Name, Type *Result, ArrayRef<Value *> Arguments) {
  CallInst *Call =
      Builder.CreateCall(declare(*Builder.GetInsertBlock()->getModule(), Name, Result), Arguments);
  // Merging two markers would make the descriptor a phi.
  Call->addFnAttr(Attribute::NoMerge);
  Call->addFnAttr(Attribute::get(Builder.getContext(), "call-inline-cost", "0"));
  return cast<Marker>(Call);
}

} // namespace

Marker *Marker::create(IRBuilderBase &Builder, DescriptorId Id, Value *Operand, Value *Key) {
  return call(Builder, MarkerName, Builder.getVoidTy(),
              {Builder.getInt32(Id), Operand, Key ? Key : Builder.getInt64(0)});
}

Marker *Marker::createFence(IRBuilderBase &Builder, DescriptorId Id, Value *Operand, bool Resumed) {
  return call(Builder, FenceName, Builder.getInt64Ty(),
              {Builder.getInt32(Id), Operand, Builder.getInt64(Resumed)});
}

bool Marker::classof(const Value *V) {
  const auto *Call = dyn_cast<CallInst>(V);
  // Finding a value's name takes a hash look-up, so the cheap test comes first.
  const Function *Callee = Call && Call->arg_size() == 3 ? Call->getCalledFunction() : nullptr;
  const StringRef Name = Callee ? Callee->getName() : "";
  return Name == MarkerName || Name == FenceName;
}

SmallVector<Marker *, 8> markersIn(Function &F) {
  SmallVector<Marker *, 8> Found;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<Marker>(&I))
      Found.push_back(Call);
  return Found;
}

void eraseMarkerDeclarations(Module &M) {
  for (const StringRef Name : {MarkerName, FenceName})
    if (Function *F = M.getFunction(Name))
      F->eraseFromParent();
}

bool undoSanitizerRenaming(Module &M) {
  bool Changed = false;
  for (Function &F : M) {
    StringRef Name = F.getName();
    if (F.isDeclaration() && Name.consume_back(".dfsan") && isTallyName(Name)) {
      F.setName(Name.str());
      Changed = true;
    }
  }
  return Changed;
}

bool isPlainCount(const Marker &Call, const Plan &P) {
  const ProbeDescriptor &Desc = P.descriptor(Call.descriptor());
  return Desc.Op == TALLY_OP_COUNT && Desc.Key == TALLY_KEY_NONE && !isOnStandby(Call);
}

CallInst *callRuntime(IRBuilderBase &Builder, StringRef Name, Type *Result,
                      ArrayRef<Value *> Arguments) {
  SmallVector<Type *, 4> Parameters;
  for (const Value *Argument : Arguments)
    Parameters.push_back(Argument->getType());
  const FunctionCallee Callee = Builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      Name, FunctionType::get(Result, Parameters, false));
  CallInst *Call = Builder.CreateCall(Callee, Arguments);
  Call->setDoesNotThrow();
  return Call;
}

bool isRuntimeCall(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call && startsWith(Call->getCalledOperand()->getName(), "__tally_");
}

void hoistStaticAllocas(BasicBlock &Block) {
  if (!Block.isEntryBlock())
    return;
  const auto Start = startOf(Block)->getIterator();
  for (Instruction &I : make_early_inc_range(make_range(Start, Block.end())))
    if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && Slot->isStaticAlloca())
      Slot->moveBefore(Block, Start);
}

Instruction *startOf(BasicBlock &Block) {
  auto First = Block.getFirstInsertionPt();
  while (isa<AllocaInst>(*First))
    ++First;
  return &*First;
}

void guard(IRBuilderBase &Builder, Value *Condition, MDNode *Weights) {
  Builder.SetInsertPoint(SplitBlockAndInsertIfThen(Condition, &*Builder.GetInsertPoint(),
                                                   /*Unreachable=*/false, Weights));
}

} // namespace tally
