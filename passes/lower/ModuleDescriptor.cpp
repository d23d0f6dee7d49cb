#include "lower/ModuleDescriptor.h"

#include "plan/Marker.h"
#include "select/Select.h"

#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

namespace tally {
namespace {

constexpr unsigned CellsMember = offsetof(tally_module, cells) / sizeof(void *);
constexpr unsigned StateMember = offsetof(tally_module, state) / sizeof(void *);
constexpr unsigned ThreadCellsMember = offsetof(tally_shard, cells) / sizeof(void *);
constexpr unsigned AttachedMember = offsetof(tally_shard, attached) / sizeof(void *);

Value *loadMember(IRBuilderBase &Builder, GlobalVariable *Struct, unsigned Member) {
  Type *Whole = Struct->getValueType();
  return Builder.CreateLoad(Whole->getStructElementType(Member),
                            Builder.CreateStructGEP(Whole, Struct, Member));
}

} // namespace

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

ModuleDescriptor::ModuleDescriptor(Module &M, StringRef TableBytes, uint32_t CellCount,
                                   Constant *Targets)
    : M(M), BytePointer(pointerTo(Type::getInt8Ty(M.getContext()))),
      CellPointer(pointerTo(Type::getInt64Ty(M.getContext()))) {
  LLVMContext &Context = M.getContext();
  auto AsBytes = [&](Constant *Address) {
    return ConstantExpr::getPointerCast(Address, BytePointer);
  };
  Constant *Null = ConstantPointerNull::get(BytePointer);

  Constant *TableAddress = addVariable(
      M, "__tally.table", ConstantDataArray::getString(Context, TableBytes, false), true);
  auto *Cells = ArrayType::get(Type::getInt64Ty(Context), std::max(CellCount, 1U));
  FallbackCells = ConstantExpr::getPointerCast(
      addVariable(M, "__tally.fallback", Constant::getNullValue(Cells)), CellPointer);

  static_assert(sizeof(tally_module) == 5 * sizeof(void *));
  Variable = addVariable(M, "__tally.module",
                         ConstantStruct::getAnon(
                             {AsBytes(TableAddress), FallbackCells, FallbackCells, Targets, Null}));
  appendToGlobalCtors(M, addFunction("__tally.load", "__tally_register", address()), 0);
  appendToGlobalDtors(M, addFunction("__tally.unload", "__tally_unregister", address()), 0);
}

Constant *ModuleDescriptor::address() const {
  return ConstantExpr::getPointerCast(Variable, BytePointer);
}

/// A function that only calls the runtime.
Function *ModuleDescriptor::addFunction(StringRef Name, StringRef Callee,
                                        ArrayRef<Value *> Arguments) {
  IRBuilder<> Builder(M.getContext());
  Function *F = beginFunction(Builder, M, Name, Builder.getVoidTy());
  callRuntime(Builder, Callee, Builder.getVoidTy(), Arguments);
  Builder.CreateRetVoid();
  return F;
}

GlobalVariable *ModuleDescriptor::shard() {
  if (!Shard) {
    Constant *Detached = ConstantInt::get(M.getDataLayout().getIntPtrType(M.getContext()), 0);
    Shard = addVariable(M, "__tally.shard", ConstantStruct::getAnon({FallbackCells, Detached}));
    Shard->setThreadLocal(true);
  }
  return Shard;
}

/// The stub saves the general registers itself, so its callers spill none for a call that they
/// hardly ever make. The runtime keeps the C convention, whichever compiler built it.
Function *ModuleDescriptor::attachStub() {
  if (AttachStub)
    return AttachStub;
  AttachStub = addFunction("__tally.attach", "__tally_attach",
                           {address(), ConstantExpr::getPointerCast(shard(), BytePointer)});
  AttachStub->addFnAttr(Attribute::Cold);
  const Triple Target(M.getTargetTriple());
  if (Target.getArch() == Triple::x86_64 || Target.isAArch64())
    AttachStub->setCallingConv(CallingConv::PreserveMost);
  return AttachStub;
}

Value *ModuleDescriptor::loadRuntimeState(IRBuilderBase &Builder) const {
  return loadMember(Builder, Variable, StateMember);
}

Value *ModuleDescriptor::loadSharedCells(IRBuilderBase &Builder) const {
  return loadMember(Builder, Variable, CellsMember);
}

Value *ModuleDescriptor::loadThreadCells(IRBuilderBase &Builder) {
  return loadMember(Builder, shard(), ThreadCellsMember);
}

void ModuleDescriptor::attach(IRBuilderBase &Builder) {
  guard(Builder, Builder.CreateIsNull(loadMember(Builder, shard(), AttachedMember)),
        rarely(M.getContext()));
  Builder.CreateCall(attachStub())->setCallingConv(attachStub()->getCallingConv());
}

} // namespace tally
