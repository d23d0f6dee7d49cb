// On x86-64 each access is relative to the segment register, so no thread's address is ever held.
// An executable names the runtime's variable, and a library learns the variable's distance as each
// function is entered. Everywhere else the runtime is asked for the address each time.
#include "lower/ThreadCall.h"

#include "lower/ModuleDescriptor.h"
#include "plan/Marker.h"
#include "plan/Target.h"

namespace tally {
namespace {

constexpr unsigned ThreadSegment = 257; ///< The address space of %fs.
constexpr StringLiteral DistanceName = "__tally_call_distance";

Value *askForAddress(IRBuilderBase &Builder) {
  return callRuntime(Builder, "__tally_thread_call",
                     pointerTo(ThreadCall::type(*Builder.GetInsertBlock()->getModule())), {});
}

/// Calls a local function that saves the registers itself, so that its callers spill none for a
/// call that they hardly ever make. `Fill` emits the body if the module has none yet.
Value *callColdStub(IRBuilderBase &Builder, StringRef Name, Type *Result, ArrayRef<Value *> Given,
                    function_ref<void(IRBuilderBase &, Function &)> Fill) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  Function *Stub = M.getFunction(Name);
  if (!Stub) {
    IRBuilder<> Inside(M.getContext());
    const SmallVector<Type *, 1> Parameters(map_range(Given, std::mem_fn(&Value::getType)));
    Stub = beginFunction(Inside, M, Name, Result, Parameters);
    if (isX64(M))
      Stub->setCallingConv(CallingConv::Cold);
    Fill(Inside, *Stub);
  }
  CallInst *Call = Builder.CreateCall(Stub, Given);
  Call->setCallingConv(Stub->getCallingConv());
  return Call;
}

void callRuntimeColdly(IRBuilderBase &Builder, StringRef Name, Value *Argument) {
  callColdStub(Builder, (Name + ".stub").str(), Builder.getVoidTy(), Argument,
               [&](IRBuilderBase &Inside, Function &Stub) {
                 callRuntime(Inside, Name, Inside.getVoidTy(), Stub.getArg(0));
                 Inside.CreateRetVoid();
               });
}

} // namespace

StructType *ThreadCall::type(const Module &M) {
  static_assert(sizeof(tally_call) == sizeof(int64_t) + 2 * sizeof(void *));
  Type *Pointer = M.getDataLayout().getIntPtrType(M.getContext());
  return StructType::get(Type::getInt64Ty(M.getContext()), Pointer, Pointer);
}

ThreadCall::ThreadCall(IRBuilderBase &Builder)
    : Builder(Builder), Struct(type(*Builder.GetInsertBlock()->getModule())) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  Type *Word = Builder.getInt64Ty();
  if (!isX64(M) || !hasThreadLocalStorage(*Builder.GetInsertBlock()->getParent())) {
    Address = askForAddress(Builder);
  } else if (M.getPICLevel() == PICLevel::NotPIC || M.getPIELevel() != PIELevel::Default) {
    auto *Variable = cast<GlobalVariable>(M.getOrInsertGlobal("__tally_call", Struct));
    Variable->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
    Address = Variable;
  } else {
    // finish() replaces this load.
    Value *Distance = Builder.CreateLoad(Word, M.getOrInsertGlobal(DistanceName, Word));
    Address = Builder.CreateIntToPtr(Distance, pointerTo(Struct, ThreadSegment));
  }
}

Value *ThreadCall::addressOf(Member Which) {
  return Builder.CreateConstGEP2_32(Struct, Address, 0, Which);
}

// A signal handler reads and restores the struct, so accesses must keep their order.
Instruction *ThreadCall::load(Member Which) {
  return Builder.CreateLoad(Struct->getElementType(Which), addressOf(Which), /*isVolatile=*/true);
}

void ThreadCall::store(Member Which, Value *New) {
  Type *Word = Struct->getElementType(Frames);
  if (New->getType() == Word) {
    Builder.CreateStore(New, addressOf(Which), /*isVolatile=*/true);
    return;
  }
  // For both halves at once, 32-bit Arm needs a pair of registers. LLVM then fails to allocate one
  // through which an indirect tail call can jump.
  Value *Halves = Builder.CreateBitCast(New, FixedVectorType::get(Word, 2));
  Value *First = Builder.CreatePointerCast(addressOf(Which), pointerTo(Word));
  for (unsigned Half = 0; Half < 2; ++Half)
    Builder.CreateStore(Builder.CreateExtractElement(Halves, Half),
                        Builder.CreateConstGEP1_32(Word, First, Half), /*isVolatile=*/true);
}

void ThreadCall::beginCallback(IRBuilderBase &Builder, Value *Saved) {
  callRuntimeColdly(Builder, "__tally_callback_begin", Saved);
}

void ThreadCall::endCallback(IRBuilderBase &Builder, Value *Saved) {
  callRuntimeColdly(Builder, "__tally_callback_end", Saved);
}

void ThreadCall::finish(Function &F) {
  GlobalVariable *Variable = F.getParent()->getGlobalVariable(DistanceName);
  SmallVector<Instruction *, 16> Loads;
  for (Instruction &I : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&I); Load && Load->getPointerOperand() == Variable)
      Loads.push_back(Load);
  if (Loads.empty())
    return;

  hoistStaticAllocas(F.getEntryBlock());
  Instruction *Start = startOf(F.getEntryBlock());
  IRBuilder<> Builder(Start);
  Type *Word = Builder.getInt64Ty();
  Value *Known = Builder.CreateLoad(Word, Variable);
  guard(Builder, Builder.CreateIsNull(Known), rarely(F.getContext()));
  Value *Measured =
      callColdStub(Builder, "__tally.call_distance", Word, {}, [&](IRBuilderBase &Inside, auto &) {
        // The thread pointer is stored where it points.
        Value *Thread =
            Inside.CreateLoad(Word, ConstantPointerNull::get(pointerTo(Word, ThreadSegment)));
        Inside.CreateRet(
            Inside.CreateSub(Inside.CreatePtrToInt(askForAddress(Inside), Word), Thread));
      });
  PHINode *Distance = IRBuilder<>(Start).CreatePHI(Word, 2);
  Distance->addIncoming(Known, &F.getEntryBlock());
  Distance->addIncoming(Measured, Builder.GetInsertBlock());
  for (Instruction *Load : Loads) {
    Load->replaceAllUsesWith(Distance);
    Load->eraseFromParent();
  }
}

} // namespace tally
