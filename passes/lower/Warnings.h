// LLVM's warnings that probes would set off. With -Werror, any of them would fail the build.
#ifndef TALLY_LOWER_WARNINGS_H
#define TALLY_LOWER_WARNINGS_H

#include "Compat.h"

namespace tally {

/// Whether probes may keep LLVM from doing what a loop's pragma demands. A call is enough for
/// that, since the callee is no longer known to be pure.
bool mayHinderLoops(Function &F);

/// For a function that holds markers. Lifts -Wframe-larger-than, and drops the pragmas of loops
/// that are still waiting for them, with a remark: a linker that optimises would warn of those.
void avoidWarnings(Function &F);

/// Stops LLVM from warning that a profile was made from other control flow, as probes change it.
void allowProfileMismatch();

} // namespace tally

#endif
