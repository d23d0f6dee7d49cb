// The debug information that rules need, before and after marking.
#ifndef TALLY_MARK_LOCATIONS_H
#define TALLY_MARK_LOCATIONS_H

#include "plan/Plan.h"

namespace tally {

/// Warns of rules that need debug information that the module lacks.
void checkLocations(const Module &M, const RuleSet &Rules);

/// Whether any rule chooses sites after optimisation too.
bool hasLaterRules(const RuleSet &Rules);

/// `tally cc` has clang track lines that it will not emit. Carrying them through the optimiser adds
/// a tenth to the compile, so this drops them unless something may still read them. Returns whether
/// it did.
bool dropUnusedLocations(Module &M, const Plan &P);

} // namespace tally

#endif
