#ifndef TALLY_LOWER_THREADCALL_H
#define TALLY_LOWER_THREADCALL_H

#include "Compat.h"
#include "tally_abi_callers.h"

#include "llvm/IR/IRBuilder.h"

namespace tally {

/// Emits accesses to the thread's struct tally_call. One object serves only until the next call,
/// which may move a fiber to another thread. It splits no block.
class ThreadCall {
public:
  /// In the struct's order. The two pointers are handled as integers of their size.
  enum Member : uint8_t { Callee, Frames, Stack };

  explicit ThreadCall(IRBuilderBase &Builder);

  Instruction *load(Member Which);
  void store(Member Which, Value *New);
  void clearCallee() { store(Callee, Builder.getInt64(0)); }

  static StructType *type(const Module &M);
  static void beginCallback(IRBuilderBase &Builder, Value *Saved);
  static void endCallback(IRBuilderBase &Builder, Value *Saved);

  /// Must follow the last access that is added to the function.
  static void finish(Function &F);

private:
  Value *addressOf(Member Which);

  IRBuilderBase &Builder;
  StructType *Struct;
  Value *Address;
};

} // namespace tally

#endif
