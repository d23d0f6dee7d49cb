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

  /// The member at `Offset` in struct tally_module: its address, and its value.
  Value *member(IRBuilderBase &Builder, size_t Offset) const;
  Value *load(IRBuilderBase &Builder, size_t Offset) const;

  Constant *fallbackCells() const { return FallbackCells; }
  uint64_t identity() const { return Identity; }
  Function *constructor() const { return Constructor; }

private:
  Function *addFunction(StringRef Name, StringRef Callee);

  Module &M;
  uint64_t Identity;
  Constant *FallbackCells;
  GlobalVariable *Variable;
  Function *Constructor;
};

GlobalVariable *addVariable(Module &M, StringRef Name, Constant *Contents, bool IsConstant = false);

/// Adds a local function that nothing instruments or inlines, and puts the builder in it.
Function *beginFunction(IRBuilderBase &Builder, Module &M, StringRef Name, Type *Result,
                        ArrayRef<Type *> Parameters = {});

/// tally_hash_of, as code.
Value *hashOf(IRBuilderBase &Builder, Value *Word, unsigned Bits);

/// Branch weights for a condition that is hardly ever true.
MDNode *rarely(LLVMContext &Context);

} // namespace tally

#endif
