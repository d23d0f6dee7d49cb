#ifndef TALLY_LOWER_CALLERS_H
#define TALLY_LOWER_CALLERS_H

#include "plan/Plan.h"

namespace tally {

/// Turns the paths of calls into the code that tally_abi_callers.h describes, and gives markers
/// their keys. Returns the functions that had paths. Their tail calls are tail calls again
/// afterwards.
std::vector<Function *> describeCalls(Module &M, const Plan &P);

/// Adds what those functions must do as they are entered, after a call and as they return. This
/// comes last, so that it sees every tail call as it will be compiled.
void bracketDescribedCalls(Module &M, ArrayRef<Function *> Functions);

} // namespace tally

#endif
