#ifndef TALLY_MARK_AVAILABLEEXTERNALLY_H
#define TALLY_MARK_AVAILABLEEXTERNALLY_H

#include "Compat.h"

#include "llvm/ADT/DenseSet.h"

namespace tally {

/// Optimised builds hold copies of functions and vtables that are defined elsewhere, only to inline
/// them. A probe there would count when the copy is inlined and not otherwise. This drops each copy
/// that holds or leads to a probe, as an unoptimised build does.
///
/// `Probed` lists the functions with a site chosen. Returns those of them that must stay unmarked:
/// the copies, and what only they used.
DenseSet<const Function *> dropAvailableExternally(Module &M, ArrayRef<Function *> Probed);

} // namespace tally

#endif
