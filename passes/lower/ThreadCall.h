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
  enum Member : uint8_t {
    Callee = offsetof(tally_call, callee) / sizeof(int64_t),
    Frames = offsetof(tally_call, frames) / sizeof(int64_t),
    Stack = offsetof(tally_call, stack) / sizeof(int64_t),
  };

  explicit ThreadCall(IRBuilderBase &Builder);

  Instruction *load(Member Which);
  void store(Member Which, Value *New);
  void clearCallee() { store(Callee, Builder.getInt64(0)); }

  static Type *type(LLVMContext &Context);
  static void beginCallback(IRBuilderBase &Builder, Value *Saved);
  static void endCallback(IRBuilderBase &Builder, Value *Saved);

  /// Must follow the last access that is added to the function.
  static void finish(Function &F);

private:
  Value *addressOf(Member Which);

  IRBuilderBase &Builder;
  Value *Address;
};

} // namespace tally

#endif
