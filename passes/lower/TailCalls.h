#ifndef TALLY_LOWER_TAILCALLS_H
#define TALLY_LOWER_TAILCALLS_H

#include "lower/Shard.h"
#include "plan/Plan.h"

namespace tally {

/// Bounds the stack of every cycle of tail calls in which markers stand between a call and its
/// return. Makes a remark where that cannot be done. Returns the functions that changed.
SmallVector<Function *, 4> boundTailCalls(Module &M, const Plan &P, ModuleDescriptor &Data,
                                          Shard &Own);

/// Marks the tail calls that boundTailCalls() made possible, and turns recursive ones into loops.
void eliminateTailCalls(ArrayRef<Function *> Functions);

} // namespace tally

#endif
