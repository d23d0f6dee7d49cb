/* The keys of `by caller` and `by stack`: paths of function names, each kept once, in a tree. */
#ifndef TALLY_MODULES_CALL_STACK_H
#define TALLY_MODULES_CALL_STACK_H

#include "common/out.h"
#include "core/index.h"
#include "tally_abi_callers.h"

enum {
  TALLY_MAX_STACK_DEPTH = 128,
  TALLY_MAX_STACKS = 1 << 19,    /* those that lead to no site included */
  TALLY_MAX_STACK_KEYS = 1 << 16 /* in one breakdown */
};

void tally_call_stack_attach(struct tally_shared *shared);

/* A stack and some frames, and the stack that they make together. */
struct tally_extension {
  struct tally_entry entry; /* `owner` is the stack and `number` the frames' hash */
  const struct tally_call_stack *result;
};

/* Stands for a stack, to ask for the last of the frames alone. */
#define TALLY_LAST_FRAME_ONLY ((const struct tally_call_stack *)1)

/* Past a limit, the frame `(deeper)` stands for all further ones but the site's own. Returns NULL
 * for want of memory. */
const struct tally_extension *tally_call_stack_extend(const struct tally_call_stack *stack,
                                                      const struct tally_frames *frames);

/* Writes `/` and a component for each frame, outermost first. */
void tally_call_stack_spell(struct tally_out *name, const struct tally_call_stack *stack);

#endif
