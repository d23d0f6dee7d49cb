#include "lower/Shard.h"

#include "plan/Marker.h"
#include "plan/Target.h"

#include "llvm/Transforms/Utils/BasicBlockUtils.h"

namespace tally {
namespace {

/// The word at `Distance` from the x86-64 thread pointer. At 0 lies that pointer itself.
Value *loadFromThread(IRBuilderBase &Builder, Value *Distance, Type *Word) {
  constexpr unsigned SegmentFS = 257;
  return Builder.CreateLoad(Word, Builder.CreateIntToPtr(Distance, pointerTo(Word, SegmentFS)));
}

Value *callStub(IRBuilderBase &Builder, Function *Stub) {
  CallInst *Call = Builder.CreateCall(Stub);
  Call->setCallingConv(Stub->getCallingConv());
  return Call;
}

} // namespace

bool Shard::isReloadable() const {
  return !isX64(M) || M.getPICLevel() == PICLevel::NotPIC || M.getPIELevel() != PIELevel::Default;
}

GlobalVariable *Shard::variable() {
  if (Variable)
    return Variable;
  Constant *Fallback = Data.fallbackCells();
  Variable = addVariable(M, "__tally.shard",
                         isReloadable() ? Fallback : Constant::getNullValue(Fallback->getType()));
  Variable->setThreadLocal(true);
  // Code for an executable often links into a shared library too, but not if it takes a variable to
  // be the executable's. Modules with equal tables may share this one.
  if (isX64(M) && M.getPIELevel() != PIELevel::Default) {
    Variable->setName("__tally.shard." + Twine::utohexstr(Data.identity()));
    Variable->setLinkage(GlobalValue::WeakAnyLinkage);
    Variable->setDSOLocal(false);
  }
  return Variable;
}

/// A stub saves the registers itself, so its callers spill none for a call that they seldom make.
Function *Shard::beginStub(IRBuilderBase &Builder, StringRef Name) {
  Function *F = beginFunction(Builder, M, Name, Data.fallbackCells()->getType());
  if (isX64(M))
    F->setCallingConv(CallingConv::Cold);
  return F;
}

Function *Shard::addAttachStub() {
  IRBuilder<> Builder(M.getContext());
  Function *F = beginStub(Builder, "__tally.attach");
  F->addFnAttr(Attribute::Cold);
  Value *Cells = callRuntime(Builder, isReloadable() ? "__tally_shard" : "__tally_library_shard",
                             F->getReturnType(), Data.address());
  if (isReloadable())
    Builder.CreateStore(Cells, variable());
  Builder.CreateRet(Cells);
  return F;
}

Function *Shard::addLookUpStub() {
  Function *Attach = addAttachStub();
  IRBuilder<> Builder(M.getContext());
  Function *F = beginStub(Builder, "__tally.look_up");
  BasicBlock *Miss = BasicBlock::Create(M.getContext(), "", F);
  auto MissIf = [&](Value *Condition) {
    BasicBlock *Next = BasicBlock::Create(M.getContext(), "", F);
    Builder.CreateCondBr(Condition, Miss, Next, rarely(M.getContext()));
    Builder.SetInsertPoint(Next);
  };
  Type *Word = Builder.getInt64Ty(), *Pointer = F->getReturnType();
  Value *Recent = Data.load(Builder, offsetof(tally_module, recent_shards));
  MissIf(Builder.CreateIsNull(Recent));
  Value *Thread = loadFromThread(Builder, Builder.getInt64(0), Word);
  Value *Place = Builder.CreateGEP(Pointer, Builder.CreatePointerCast(Recent, pointerTo(Pointer)),
                                   hashOf(Builder, Thread, TALLY_RECENT_SHARD_BITS));
  Value *Cells = Builder.CreateLoad(Pointer, Place);
  MissIf(Builder.CreateIsNull(Cells));
  Value *Owner =
      Builder.CreateLoad(Word, Builder.CreateConstGEP1_64(Word, Cells, TALLY_SHARD_OWNER));
  MissIf(Builder.CreateICmpNE(Owner, Thread));
  Builder.CreateRet(Cells);
  Builder.SetInsertPoint(Miss);
  Builder.CreateRet(callStub(Builder, Attach));
  return F;
}

/// Has the module's constructor set `shard_distance`. The runtime knows a file by its dynamic
/// section.
void Shard::measureDistance() {
  IRBuilder<> Builder(Data.constructor()->back().getTerminator());
  Constant *Dynamic = M.getOrInsertGlobal("_DYNAMIC", Builder.getInt8Ty(), [&] {
    auto *Declared = new GlobalVariable(M, Builder.getInt8Ty(), true,
                                        GlobalValue::ExternalWeakLinkage, nullptr, "_DYNAMIC");
    Declared->setVisibility(GlobalValue::HiddenVisibility);
    return Declared;
  });
  guard(Builder, Builder.CreateIsNotNull(callRuntime(Builder, "__tally_has_static_tls",
                                                     Builder.getInt32Ty(), Dynamic)));
  Type *Word = Builder.getInt64Ty();
  // In a function of its own, so that nothing takes the address before the test.
  IRBuilder<> Inner(M.getContext());
  Function *Measure = beginFunction(Inner, M, "__tally.measure", Builder.getVoidTy());
  Inner.CreateStore(Inner.CreateSub(Inner.CreatePtrToInt(variable(), Word),
                                    loadFromThread(Inner, Inner.getInt64(0), Word)),
                    Data.member(Inner, offsetof(tally_module, shard_distance)));
  Inner.CreateRetVoid();
  Builder.CreateCall(Measure);
}

Value *Shard::reload(IRBuilderBase &Builder) {
  return Builder.CreateLoad(variable()->getValueType(), variable());
}

Value *Shard::find(IRBuilderBase &Builder) {
  if (!Stub) {
    Stub = isReloadable() ? addAttachStub() : addLookUpStub();
    if (!isReloadable())
      measureDistance();
  }
  Value *Known =
      isReloadable()
          ? reload(Builder)
          : loadFromThread(Builder, Data.load(Builder, offsetof(tally_module, shard_distance)),
                           Stub->getReturnType());
  Value *Mark =
      Builder.CreateAnd(Builder.CreatePtrToInt(Known, Builder.getInt64Ty()), TALLY_SHARD_MARK);
  BasicBlock *Head = Builder.GetInsertBlock();
  Instruction *Next = &*Builder.GetInsertPoint();
  guard(Builder, Builder.CreateIsNull(Mark), rarely(M.getContext()));
  Value *Found = callStub(Builder, Stub);
  BasicBlock *Cold = Builder.GetInsertBlock();
  Builder.SetInsertPoint(Next);
  PHINode *Cells = Builder.CreatePHI(Known->getType(), 2);
  Cells->addIncoming(Known, Head);
  Cells->addIncoming(Found, Cold);
  return Cells;
}

} // namespace tally
