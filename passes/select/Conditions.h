#ifndef TALLY_SELECT_CONDITIONS_H
#define TALLY_SELECT_CONDITIONS_H

#include "select/Points.h"

namespace tally {

/// The conditional branches whose second successor is the side on which the source's condition
/// holds, as in `if (!x)`.
SmallPtrSet<const BranchInst *, 8> invertedBranches(const Search &S);

} // namespace tally

#endif
