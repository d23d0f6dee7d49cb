// Makes markers fewer and cheaper. Whenever a thread reaches a barrier, its counts are unchanged.
#ifndef TALLY_OPTIMIZE_OPTIMIZE_H
#define TALLY_OPTIMIZE_OPTIMIZE_H

#include "optimize/Barriers.h"
#include "plan/Plan.h"

namespace tally {

/// Takes the function's probes off standby: each then tests its switch, and where that pays, they
/// move to a second version of the body. Returns whether it had any.
bool addVersions(Function &F, Plan &P, const Barriers &Stops);

/// Moves each second version that is only entered at its start into a function of its own.
void outlineProbedVersions(Module &M, const Plan &P);

/// Counts only where likely paths begin and where control leaves them, and derives the rest.
/// Returns whether the function changed.
bool deriveCounts(Function &F, Plan &P, Barriers &Stops);

/// Keeps the counts of loops that hold no barrier in registers, and adds them at the exits.
bool promoteCounts(Function &F, Plan &P, const Barriers &Stops);

/// Whether the settings and the function allow versions, deriving and promoting.
inline bool mayOptimize(const Function &F, const Plan &P) {
  // Until a coroutine is split, its control flow is not what runs.
  return P.Rules.settings().optimize && !F.isDeclaration() && !F.hasOptNone() &&
         !F.isPresplitCoroutine();
}

} // namespace tally

#endif
