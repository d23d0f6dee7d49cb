#ifndef TALLY_MARK_CALLERS_H
#define TALLY_MARK_CALLERS_H

#include "plan/Plan.h"

#include "llvm/Analysis/TargetLibraryInfo.h"

namespace tally {

/// If a rule has `by caller` or `by stack`, gives a path to each marker with such a key, and to
/// each call that may lead to one in this module or another. See plan/CallPaths.h.
void markCallers(Module &M, Plan &P, const TargetLibraryInfo &Library);

} // namespace tally

#endif
