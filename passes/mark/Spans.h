#ifndef TALLY_MARK_SPANS_H
#define TALLY_MARK_SPANS_H

#include "mark/Anchors.h"
#include "select/Probe.h"

namespace tally {

/// Where control enters and leaves a function, a call or a visit to a loop.
struct Span {
  SmallVector<Instruction *, 2> Begins, Ends;
  /// Where a coroutine stops and goes on again inside it.
  SmallVector<Instruction *, 0> Pauses, Resumes;
};

/// With `SharePads`, the span of a call may end at a landing pad that other calls reach too.
Span spanOf(const Choice &Chosen, Function &F, Anchors &Places, bool SharePads);

/// Where `exit:` fires. A coroutine returns each time it suspends, but ends once, with its frame.
SmallVector<Instruction *, 2> exitsOf(Function &F, Anchors &Places);

} // namespace tally

#endif
