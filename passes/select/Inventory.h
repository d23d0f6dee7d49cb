// Prints what a module offers to rules, for `tally build` and `tally list`.
#ifndef TALLY_SELECT_INVENTORY_H
#define TALLY_SELECT_INVENTORY_H

#include "plan/Plan.h"

#include "llvm/Analysis/TargetLibraryInfo.h"

namespace tally {

/// A module with an inventory is kept under other rules, so its table lists only those that matched
/// in it. This says whether the module is the one that lists them all for such a program.
bool isRuleList(const Module &M);

/// Lists the sites, then calls `Mark`, and adds the rules that it missed with. Without
/// -tally-inventory it only makes that call. Call before any other use of the plan.
void takeInventory(Module &M, Plan &P, const TargetLibraryInfo &Library, function_ref<void()> Mark);

} // namespace tally

#endif
