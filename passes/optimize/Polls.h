#ifndef TALLY_OPTIMIZE_POLLS_H
#define TALLY_OPTIMIZE_POLLS_H

#include "optimize/Barriers.h"
#include "plan/Plan.h"

#include "llvm/Analysis/LoopInfo.h"

namespace tally {

/// The instructions that a poll must precede; see Versions.cpp. The normal destination of each
/// invoke should have no other predecessor, or the other ways there pay for its poll.
SmallVector<Instruction *, 16> placePolls(Function &F, const Plan &P, const LoopInfo &Loops,
                                          const Barriers &Stops);

} // namespace tally

#endif
