// Takes back the debug information that the compiler wrapper added for the rules.
#ifndef TALLY_MARK_DEBUGINFO_H
#define TALLY_MARK_DEBUGINFO_H

#include "Compat.h"

namespace tally {

/// Leaves what the option -tally-keep-debug-info says that the user asked for, and the source lines
/// that later steps read. Returns whether the module changed.
bool dropAddedDebugInfo(Module &M);

} // namespace tally

#endif
