// Sites to markers.
#ifndef TALLY_MARK_MARK_H
#define TALLY_MARK_MARK_H

#include "select/Site.h"

#include "llvm/Analysis/TargetLibraryInfo.h"

namespace tally {

/// Selects and marks one phase's sites. Returns whether the IR may have changed.
bool markModule(Module &M, Plan &P, Phase When, const TargetLibraryInfo &Library);

} // namespace tally

#endif
