// Tells what the front end adds for its own ends from what the source says.
#ifndef TALLY_SELECT_COMPILERGENERATED_H
#define TALLY_SELECT_COMPILERGENERATED_H

#include "Compat.h"

#include <vector>

namespace tally {

/// A cleanup's switch or flag, a sanitizer's check, or part of the machinery of a coroutine or of
/// OpenMP.
bool isCompilerGenerated(const Instruction &I);

/// The blocks, less those that only share out an OpenMP loop among threads or combine the results.
std::vector<BasicBlock *> withoutOpenMPScheduling(Function &F, ArrayRef<BasicBlock *> Blocks);

/// Whether the loop with this header hands out OpenMP's sections, or chunks of another loop.
bool isOpenMPDispatchLoop(const BasicBlock &Header);

/// Whether a call is of the intrinsic whose name starts so.
bool isIntrinsic(const Value &V, StringRef Prefix);

/// The name that the front end gave a block, without the digits that make it unique.
StringRef roleOf(const BasicBlock &Block);

} // namespace tally

#endif
