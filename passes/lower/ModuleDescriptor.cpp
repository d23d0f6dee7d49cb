#include "lower/ModuleDescriptor.h"

#include "plan/Marker.h"
#include "select/Select.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace tally {

GlobalVariable *addVariable(Module &M, StringRef Name, Constant *Contents, bool IsConstant) {
  auto *Variable = new GlobalVariable(M, Contents->getType(), IsConstant,
                                      GlobalValue::InternalLinkage, Contents, Name);
  Variable->setAlignment(Align(sizeof(int64_t)));
  return Variable;
}

Function *beginFunction(IRBuilderBase &Builder, Module &M, StringRef Name, Type *Result,
                        ArrayRef<Type *> Parameters) {
  Function *F = Function::createWithDefaultAttr(FunctionType::get(Result, Parameters, false),
                                                GlobalValue::InternalLinkage, 0, Name, &M);
  for (auto Kind : {Attribute::NoUnwind, Attribute::NoInline, Attribute::NoProfile,
                    Attribute::DisableSanitizerInstrumentation})
    F->addFnAttr(Kind);
  F->addFnAttr(InstrumentedAttribute);
  Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", F));
  return F;
}

MDNode *rarely(LLVMContext &Context) { return MDBuilder(Context).createBranchWeights(1, 1U << 20); }

Value *hashOf(IRBuilderBase &Builder, Value *Word, unsigned Bits) {
  return Builder.CreateLShr(Builder.CreateMul(Word, Builder.getInt64(TALLY_HASH_FACTOR)),
                            64 - Bits);
}

ModuleDescriptor::ModuleDescriptor(Module &M, StringRef TableBytes, uint32_t CellCount,
                                   Constant *Targets)
    : M(M), Identity(reinterpret_cast<const tally_table *>(TableBytes.data())->identity) {
  LLVMContext &Context = M.getContext();
  Type *Word = Type::getInt64Ty(Context);
  Constant *Null = ConstantPointerNull::get(pointerTo(Type::getInt8Ty(Context)));
  Constant *TableAddress = addVariable(
      M, "__tally.table", ConstantDataArray::getString(Context, TableBytes, false), true);

  constexpr unsigned Head = TALLY_SHARD_HEAD + 1; // so that the address lacks a shard's mark
  GlobalVariable *Fallback = addVariable(
      M, "__tally.fallback", Constant::getNullValue(ArrayType::get(Word, Head + CellCount)));
  Fallback->setAlignment(Align(2 * TALLY_SHARD_MARK));
  FallbackCells = ConstantExpr::getGetElementPtr(
      Word, ConstantExpr::getPointerCast(Fallback, pointerTo(Word)), ConstantInt::get(Word, Head));

  static_assert(sizeof(tally_module) == 7 * sizeof(void *));
  Constant *NoDistance =
      ConstantInt::get(M.getDataLayout().getIntPtrType(Context), TALLY_SHARD_NOWHERE);
  Variable = addVariable(M, "__tally.module",
                         ConstantStruct::getAnon({TableAddress, FallbackCells, FallbackCells,
                                                  Targets, Null, NoDistance, Null}));
  Constructor = addFunction("__tally.load", "__tally_register");
  appendToGlobalCtors(M, Constructor, 0);
  appendToGlobalDtors(M, addFunction("__tally.unload", "__tally_unregister"), 0);
}

Constant *ModuleDescriptor::address() const {
  return ConstantExpr::getPointerCast(Variable, pointerTo(Type::getInt8Ty(M.getContext())));
}

/// A function that only passes the descriptor to the runtime.
Function *ModuleDescriptor::addFunction(StringRef Name, StringRef Callee) {
  IRBuilder<> Builder(M.getContext());
  Function *F = beginFunction(Builder, M, Name, Builder.getVoidTy());
  callRuntime(Builder, Callee, Builder.getVoidTy(), address());
  Builder.CreateRetVoid();
  return F;
}

Value *ModuleDescriptor::member(IRBuilderBase &Builder, size_t Offset) const {
  return Builder.CreateStructGEP(Variable->getValueType(), Variable, Offset / sizeof(void *));
}

Value *ModuleDescriptor::load(IRBuilderBase &Builder, size_t Offset) const {
  return Builder.CreateLoad(Variable->getValueType()->getStructElementType(Offset / sizeof(void *)),
                            member(Builder, Offset));
}

} // namespace tally
