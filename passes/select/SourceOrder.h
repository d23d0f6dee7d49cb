#ifndef TALLY_SELECT_SOURCEORDER_H
#define TALLY_SELECT_SOURCEORDER_H

#include "Compat.h"

#include <vector>

namespace tally {

/// The blocks in the order that gives sites their ordinals, which is the same at every -O level:
/// the source's, with what only an exception reaches last.
std::vector<BasicBlock *> sourceOrder(Function &F);

} // namespace tally

#endif
