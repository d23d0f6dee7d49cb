// Markers are calls that stand for probes while LLVM optimises. They are never linked.
#ifndef TALLY_PLAN_MARKER_H
#define TALLY_PLAN_MARKER_H

#include "plan/Plan.h"

#include "llvm/IR/IRBuilder.h"

namespace tally {

/// Stands for one update. LLVM must run it as often as the source says, but it sees no effect on
/// the program's memory and no cost, so it optimises and inlines much as it would without it.
class Marker : public CallInst {
public:
  static Marker *create(IRBuilderBase &Builder, DescriptorId Id, Value *Operand,
                        Value *Key = nullptr);

  /// The same, but no memory access moves across it: for what reads the clock. It gives a scope's
  /// token. `Resumed` is for a coroutine that wakes.
  static Marker *createFence(IRBuilderBase &Builder, DescriptorId Id, Value *Operand, bool Resumed);

  DescriptorId descriptor() const { return cast<ConstantInt>(getArgOperand(0))->getZExtValue(); }
  void setDescriptor(DescriptorId Id) {
    setArgOperand(0, ConstantInt::get(getArgOperand(0)->getType(), Id));
  }
  Value *operand() const { return getArgOperand(1); }
  Value *key() const { return getArgOperand(2); }
  /// A timer's key is its operand.
  void setKey(Value *Key) { setArgOperand(isFence() ? 1 : 2, Key); }
  bool isFence() const { return !getType()->isVoidTy(); }
  bool isResumed() const { return cast<ConstantInt>(key())->isOne(); }

  static bool classof(const Value *V);
};

SmallVector<Marker *, 8> markersIn(Function &F);

/// Removes the markers' declarations, once no call is left.
void eraseMarkerDeclarations(Module &M);

/// DataFlowSanitizer adds a suffix to the name of every function that a module declares. This takes
/// it off again for the markers and for the runtime, which is not built with the sanitizer.
bool undoSanitizerRenaming(Module &M);

/// Whether the marker adds to a plain inline counter, which is all that the optimiser moves.
bool isPlainCount(const Marker &Call, const Plan &P);

/// Constant deltas up to this size cannot overflow a counter in any real run, and go unchecked.
constexpr int64_t MaxUncheckedDelta = 1024;

/// Calls a function of tally_abi.h, declared from the arguments' types.
CallInst *callRuntime(IRBuilderBase &Builder, StringRef Name, Type *Result,
                      ArrayRef<Value *> Arguments);

/// Whether the instruction is such a call.
bool isRuntimeCall(const Instruction &I);

/// Moves an entry block's fixed allocas to its start, where no split can make them dynamic.
void hoistStaticAllocas(BasicBlock &Block);

/// The first place in a block where a probe may go: after its phis, landing pad and allocas.
Instruction *startOf(BasicBlock &Block);

/// Moves the builder into a new block that runs only if the condition holds.
void guard(IRBuilderBase &Builder, Value *Condition, MDNode *Weights = nullptr);

} // namespace tally

#endif
