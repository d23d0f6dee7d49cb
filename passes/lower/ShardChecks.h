#ifndef TALLY_LOWER_SHARDCHECKS_H
#define TALLY_LOWER_SHARDCHECKS_H

#include "Compat.h"

#include "llvm/ADT/DenseSet.h"

namespace tally {

/// Decides where code must check that its thread has a shard: its own cells for the module. That is
/// on entry from other code, and after any call in which a fiber may have moved to another thread,
/// if an update follows.
class ShardChecks {
public:
  /// `Updating` are the functions that update shards, and `IsUpdate` knows where. With
  /// `CallersCheck`, a local function that only those call relies on their checks, and no check
  /// follows C++'s allocation. That suits only code that loads the shard's address after each call.
  ShardChecks(Module &M, ArrayRef<Function *> Updating,
              function_ref<bool(const Instruction &)> IsUpdate, bool CallersCheck);

  /// The instructions that a check must precede. This may split the edges of invokes.
  SmallVector<Instruction *, 8> place(Function &F) const;

private:
  void findMovers(const Module &M);
  void findCheckedReturns(ArrayRef<Function *> Updating);
  bool mayMove(const Instruction &I) const;
  bool needsShard(const Instruction &I) const;

  function_ref<bool(const Instruction &)> IsUpdate;
  bool CallersCheck;
  DenseSet<const Function *> Movers;           ///< May return on another thread.
  DenseSet<const Function *> ReliesOnCallers;  ///< Starts without a check.
  DenseSet<const Function *> ChecksForCallers; ///< Of those: returns only after a check.
};

} // namespace tally

#endif
