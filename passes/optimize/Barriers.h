#ifndef TALLY_OPTIMIZE_BARRIERS_H
#define TALLY_OPTIMIZE_BARRIERS_H

#include "Compat.h"

#include "llvm/Analysis/TargetLibraryInfo.h"

namespace tally {

/// Whether its calls run the body that this module has, or one of the same source.
bool hasKnownBody(const Function &F);

/// A barrier is an instruction at which counts must be up to date: it may exit, fork, throw, jump,
/// take a snapshot, wait, or let another thread or a device see that it has run. No count moves
/// across one.
class Barriers {
public:
  explicit Barriers(const TargetLibraryInfo &Library) : Library(Library) {}

  const TargetLibraryInfo &library() const { return Library; }

  /// Takes every call of the program's own functions as a barrier.
  bool isLocalBarrier(const Instruction &I) const;

  /// Lets through calls of functions that have no loop and no barrier.
  bool isBarrier(const Instruction &I, unsigned Depth = 0);

private:
  bool isBarrierFree(const Function &F, unsigned Depth);

  const TargetLibraryInfo &Library;
  DenseMap<const Function *, bool> BarrierFree;
};

} // namespace tally

#endif
