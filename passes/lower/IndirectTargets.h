#ifndef TALLY_LOWER_INDIRECTTARGETS_H
#define TALLY_LOWER_INDIRECTTARGETS_H

#include "plan/Plan.h"

#include "llvm/ADT/MapVector.h"

namespace tally {

/// The functions whose addresses a module takes, which lets `by target` name what a call reached.
///
/// A constant array of them would keep every one from the linker's garbage collection, along with
/// any undefined symbol that it refers to. So the code that takes an address also stores it in the
/// array. Only what exported data points to, which any module may read, is there from the start.
class IndirectTargets {
public:
  /// Finds none unless a rule has `by target`.
  IndirectTargets(Module &M, Plan &P);

  /// In the array's order.
  ArrayRef<std::string> names() const { return Names; }

  /// Adds the array and the code that fills it. Returns its address, or a null pointer.
  Constant *emit();

private:
  using Indices = SmallVector<unsigned, 1>;

  const Indices &reachableFrom(Constant *Start);
  Function *addFiller(ArrayRef<unsigned> Wanted, GlobalVariable *Array, GlobalVariable *Done);

  Module &M;
  MapVector<GlobalValue *, unsigned> IndexOf;
  std::vector<std::string> Names;
  DenseMap<Constant *, Indices> Reachable;
  std::vector<unsigned> Exported;
  MapVector<Constant *, SmallVector<Instruction *, 1>> Mentions;
};

} // namespace tally

#endif
