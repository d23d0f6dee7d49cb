#ifndef TALLY_LOWER_MODULEDESCRIPTOR_H
#define TALLY_LOWER_MODULEDESCRIPTOR_H

#include "Compat.h"

#include "llvm/IR/IRBuilder.h"

namespace tally {

/// A module's struct tally_module, all that it points to, and the code that registers it.
class ModuleDescriptor {
public:
  ModuleDescriptor(Module &M, StringRef TableBytes, uint32_t CellCount, Constant *Targets);

  /// As the runtime's functions take it.
  Constant *address() const;

  /// Null while the runtime does not know the module.
  Value *loadRuntimeState(IRBuilderBase &Builder) const;

  Value *loadSharedCells(IRBuilderBase &Builder) const;

  /// Safe on any thread, but exact only after attach().
  Value *loadThreadCells(IRBuilderBase &Builder);

  /// Gives the thread its shard if it has none. Leaves the builder in a cold block.
  void attach(IRBuilderBase &Builder);

private:
  GlobalVariable *shard();
  Function *attachStub();
  Function *addFunction(StringRef Name, StringRef Callee, ArrayRef<Value *> Arguments);

  Module &M;
  PointerType *BytePointer, *CellPointer;
  Constant *FallbackCells;
  GlobalVariable *Variable;
  GlobalVariable *Shard = nullptr;
  Function *AttachStub = nullptr;
};

GlobalVariable *addVariable(Module &M, StringRef Name, Constant *Contents, bool IsConstant = false);

/// Adds a local function that nothing instruments or inlines, and puts the builder in it.
Function *beginFunction(IRBuilderBase &Builder, Module &M, StringRef Name, Type *Result,
                        ArrayRef<Type *> Parameters = {});

/// Branch weights for a condition that is hardly ever true.
MDNode *rarely(LLVMContext &Context);

} // namespace tally

#endif
