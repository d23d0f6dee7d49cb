#ifndef TALLY_SELECT_SOURCEORDER_H
#define TALLY_SELECT_SOURCEORDER_H

#include "Compat.h"

#include <vector>

namespace tally {

/// The blocks in the order that gives sites their ordinals, which is the same at every -O level:
/// the source's, with what only an exception reaches last.
std::vector<BasicBlock *> sourceOrder(Function &F);

/// Such an order, in which a layout of all of a function's blocks only breaks ties. The entry block
/// must be first.
std::vector<BasicBlock *> sortedFrom(std::vector<BasicBlock *> Layout);

} // namespace tally

#endif
