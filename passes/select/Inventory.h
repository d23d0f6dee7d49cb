// Prints what a module offers to rules, for `tally build` and `tally list`.
#ifndef TALLY_SELECT_INVENTORY_H
#define TALLY_SELECT_INVENTORY_H

#include "plan/Plan.h"

namespace tally {

/// A module with an inventory is kept under other rules, so its table lists only those that matched
/// in it. This says whether the module is the one that lists them all for such a program.
bool isRuleList(const Module &M);

/// Does nothing without -tally-inventory. Call before any other use of the plan.
void takeInventory(Module &M, Plan &P);

} // namespace tally

#endif
