#include "lower/Shards.h"

#include "plan/Target.h"
#include "select/Select.h"

namespace tally {

bool ShardUse::usesShard(const Function &F) const {
  // A coroutine that is not yet split could take its thread's address to another thread.
  return !F.isPresplitCoroutine() && !Resolvers.contains(&F) && hasThreadLocalStorage(F);
}

ShardUse::ShardUse(const Module &M, ArrayRef<Function *> Updating) : Resolvers(resolversIn(M)) {
  SmallPtrSet<const Function *, 32> Sharded;
  for (const Function *F : Updating)
    if (usesShard(*F))
      Sharded.insert(F);

  auto IsCovered = [&](const Use &Mention) {
    const auto *Call = dyn_cast<CallBase>(Mention.getUser());
    return isa<BlockAddress>(Mention.getUser()) ||
           (Call && Call->isCallee(&Mention) && Sharded.contains(Call->getFunction()));
  };
  for (Function *F : Updating)
    if (Sharded.contains(F) && (!F->hasLocalLinkage() || !all_of(F->uses(), IsCovered)))
      Attachers.push_back(F);
}

} // namespace tally
