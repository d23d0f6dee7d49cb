#ifndef TALLY_MARK_VALUES_H
#define TALLY_MARK_VALUES_H

#include "mark/Anchors.h"
#include "select/Probe.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"

namespace tally {

/// Why a hit has no value.
enum class LeftOut : uint8_t { NullPointer = 1, BadIndex, NotSet, WasOff };

/// What the probes of one function keep from one place for another.
class SavedValues {
public:
  SavedValues(Function &F, Plan &P, Anchors &Places) : F(F), P(P), Places(Places) {}

  /// Call after the last probe. Keeps alive the locals that are read at the function's end.
  void finish();

private:
  friend class ValueEmitter;

  struct Slot {
    AllocaInst *Content = nullptr;
    AllocaInst *Failure = nullptr;   ///< Holds a LeftOut, or 0.
    SmallVector<LeftOut, 2> Reasons; ///< Those that it may hold.
  };

  AllocaInst *allocate(Type *Content);
  AllocaInst *flagOf(AllocaInst &Local);

  Function &F;
  Plan &P;
  Anchors &Places;
  /// Probes share these, but for those on standby, each of which has its own switch.
  DenseMap<std::pair<const Computation *, const Probe *>, Slot> Slots;
  MapVector<AllocaInst *, AllocaInst *> Flags; ///< Whether each local has been given a value.
};

/// Computes one probe's operands, as 64-bit integers, where the builder stands. If one has no
/// value, control passes over whatever the builder adds after it, and the hit is counted as left
/// out.
class ValueEmitter {
public:
  /// `Local` is what `ret` of a function or `trips` means here. `VisitStarts` are for a probe at
  /// the end of a visit to a loop.
  ValueEmitter(IRBuilderBase &Builder, const Choice &Chosen, const Probe &Wanted,
               SavedValues &Saved, Value *Local = nullptr, ArrayRef<Instruction *> VisitStarts = {})
      : Builder(Builder), Chosen(Chosen), Wanted(Wanted), Saved(Saved), Local(Local),
        VisitStarts(VisitStarts), Anchor(&*Builder.GetInsertPoint()) {}

  void setElapsed(Value *Nanoseconds) { Elapsed = Nanoseconds; }

  /// Passes over the rest unless the probe, which is on standby, is switched on.
  void requireOn();
  /// The same, unless it was on when its clock was to start.
  void requireStarted(Value *Start) { require(Builder.CreateIsNotNull(Start), LeftOut::WasOff); }

  /// An i1, or null if the probe always fires.
  Value *condition();
  Value *operand();
  /// Null if the probe has none. Ask for it last.
  Value *key();

  /// Whether the expression reads memory, and so may have no value.
  bool reads(const tally_expr *Tree) const { return Tree && codeOf(*Tree).Reads; }

private:
  struct Text {
    Value *Start, *Limit;
  };

  const Computation &codeOf(const tally_expr &Tree) const {
    return *Chosen.Bound.find(&Tree)->second.How;
  }
  Value *emitRoot(const tally_expr &Tree);
  Value *emit(const Computation &Step);
  Value *compute(const Computation &Step);
  Value *emitOperator(const Computation &Step);
  Value *emitLoad(const Computation &Step);
  Value *emitAssembly(const Computation &Step);
  Text emitText(const Computation &Step);
  SmallVector<Value *, 2> choose(Value *Condition,
                                 function_ref<SmallVector<Value *, 2>(bool)> Side);
  SmallVector<Instruction *, 1> entriesOf(const Computation &Step);
  AllocaInst *recall(const Computation &Step);
  void save(const Computation &Step, SavedValues::Slot &Into);
  void require(Value *Holds, LeftOut Reason);
  BasicBlock *afterProbe();

  IRBuilderBase &Builder;
  const Choice &Chosen;
  const Probe &Wanted;
  SavedValues &Saved;
  Value *Local;
  ArrayRef<Instruction *> VisitStarts;
  Instruction *Anchor;
  Value *Elapsed = nullptr;
  BasicBlock *After = nullptr;
  SavedValues::Slot *Saving = nullptr; ///< Set while computing a value for later.
  bool InKey = false;
  DenseMap<const Computation *, Value *> Emitted;
};

} // namespace tally

#endif
