// Prints what a module offers to rules, for `tally build` and `tally list`.
#ifndef TALLY_SELECT_INVENTORY_H
#define TALLY_SELECT_INVENTORY_H

#include "plan/Plan.h"

namespace tally {

/// Does nothing without -tally-inventory. Call before any other use of the plan.
void takeInventory(Module &M, Plan &P);

} // namespace tally

#endif
