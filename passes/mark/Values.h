#ifndef TALLY_MARK_VALUES_H
#define TALLY_MARK_VALUES_H

#include "select/Probe.h"

#include "llvm/IR/IRBuilder.h"

namespace tally {

/// Computes a probe's operands, as 64-bit integers, where the builder stands.
class ValueEmitter {
public:
  /// `Local` is what `ret` of a function or `trips` means here.
  ValueEmitter(IRBuilderBase &Builder, const Choice &Chosen, Value *Local = nullptr)
      : Builder(Builder), Chosen(Chosen), Local(Local) {}

  void setElapsed(Value *Nanoseconds) { Elapsed = Nanoseconds; }

  Value *operand(const Probe &Wanted);
  /// Null if the probe has none.
  Value *key(const Probe &Wanted);
  /// An i1, or null if the probe always fires.
  Value *condition(const Probe &Wanted);

private:
  Value *emit(const tally_expr &Tree, const Probe &Wanted, bool Unsigned = false);
  Value *loadReferent(const Operand &Leaf, const Probe &Wanted);
  Value *emitBinary(tally_expr_kind Kind, Value *Left, Value *Right);
  Value *widen(Value *Narrow, bool Unsigned);

  IRBuilderBase &Builder;
  const Choice &Chosen;
  Value *Local;
  Value *Elapsed = nullptr;
};

} // namespace tally

#endif
