#ifndef TALLY_LOWER_STATS_H
#define TALLY_LOWER_STATS_H

#include "plan/Plan.h"

namespace tally {

/// For `set stats=DIR`: writes the module's site counts there as a dump, in place of those from
/// an earlier compile of the same source.
void writeStats(const Module &M, Plan &P);

} // namespace tally

#endif
