// Tells what the front end adds for its own ends from what the source says.
#ifndef TALLY_SELECT_COMPILERGENERATED_H
#define TALLY_SELECT_COMPILERGENERATED_H

#include "Compat.h"

namespace tally {

/// A cleanup's switch or flag, a sanitizer's check, or part of a coroutine's machinery.
bool isCompilerGenerated(const Instruction &I);

/// Whether a call is of the intrinsic whose name starts so.
bool isIntrinsic(const Value &V, StringRef Prefix);

/// The name that the front end gave a block, without the digits that make it unique.
StringRef roleOf(const BasicBlock &Block);

} // namespace tally

#endif
