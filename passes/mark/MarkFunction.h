#ifndef TALLY_MARK_MARKFUNCTION_H
#define TALLY_MARK_MARKFUNCTION_H

#include "select/Probe.h"

namespace tally {

/// Adds the markers for a function's choices, and their sites to the site counts under `Owner`.
void markFunction(Function &F, ArrayRef<Choice> Choices, uint64_t Owner, Plan &P);

} // namespace tally

#endif
