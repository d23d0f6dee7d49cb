#ifndef TALLY_LOWER_BARE_H
#define TALLY_LOWER_BARE_H

#include "plan/Plan.h"

namespace tally {

/// Reports an error for each call of <tally.h> that the bare runtime cannot serve. Call it once the
/// source's sites are marked, while their lines are still known.
void refuseCallsWhenBare(Module &M, Plan &P);

/// Lowers every marker for the bare runtime, and describes the module to it.
void lowerBare(Module &M, const Plan &P, ArrayRef<DescriptorId> Marked, bool ListsAllRules);

} // namespace tally

#endif
