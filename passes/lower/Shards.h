#ifndef TALLY_LOWER_SHARDS_H
#define TALLY_LOWER_SHARDS_H

#include "Compat.h"

#include <vector>

namespace tally {

/// Decides which functions update the thread's own cells (its shard), and which of those must first
/// check that the thread has a shard. A local function needs no check if all its callers use the
/// shard, so most leaf functions have none.
class ShardUse {
public:
  /// `Updating` lists the functions with inline code.
  ShardUse(const Module &M, ArrayRef<Function *> Updating);

  bool usesShard(const Function &F) const;
  ArrayRef<Function *> attachers() const { return Attachers; }

private:
  SmallPtrSet<const Function *, 4> Resolvers;
  std::vector<Function *> Attachers;
};

} // namespace tally

#endif
