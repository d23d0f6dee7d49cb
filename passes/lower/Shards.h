#ifndef TALLY_LOWER_SHARDS_H
#define TALLY_LOWER_SHARDS_H

#include "Compat.h"

#include <vector>

namespace tally {

/// Decides which functions update the thread's own cells, and which must first see that the thread
/// has some. A function that only such functions call needs no test of its own, which keeps most
/// leaves as they were.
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
