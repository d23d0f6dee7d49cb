// Markers to increments, calls and the module's table.
#ifndef TALLY_LOWER_LOWER_H
#define TALLY_LOWER_LOWER_H

#include "plan/Plan.h"

namespace tally {

/// Gives each `by body` marker the descriptor of the function that now holds it.
void resolveBodies(Module &M, Plan &P);

/// Returns whether the module changed. A module that needs no table is left as it is.
bool lowerModule(Module &M, Plan &P);

} // namespace tally

#endif
