/* Opens and closes a timer in the usual case: it has been entered from the same timer before, the
 * stack has room and the clock is the processor's. frame.h serves every other. */
#ifndef TALLY_SCOPES_FAST_PATH_H
#define TALLY_SCOPES_FAST_PATH_H

#include "os/cpu_counter.h"
#include "scopes/stack.h"

/* After an interval this long, or one that runs backwards, frame.h checks the clock's scale. */
enum { TALLY_LONG_INTERVAL_TICKS = 1 << 24 };

#define TALLY_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define TALLY_INLINE static inline __attribute__((always_inline))
#define TALLY_OUT_OF_LINE static __attribute__((noinline))

/* Marks the thread's stack as busy and returns it, or NULL if the fast path cannot serve it.
 * `thread` may be NULL. */
TALLY_INLINE struct tally_stack *tally_fast_take(const struct tally_thread *thread, uintptr_t sp) {
  struct tally_stack *stack = TALLY_LIKELY(thread) ? thread->stack : NULL;
  if (!TALLY_LIKELY(stack && stack->quick && !stack->busy))
    return NULL;
  stack->busy = sp;
  TALLY_SIGNAL_FENCE();
  return stack;
}

/* Opens a timer whose `kind` is 0 or TALLY_TOKEN_EXPLICIT. Returns the token, or 0 having changed
 * nothing. */
TALLY_INLINE uint64_t tally_fast_open(struct tally_stack *stack, struct tally_label *label,
                                      uint64_t kind, uintptr_t sp, const void *site, uint64_t now) {
  struct tally_frame *top = stack->top;
  const struct tally_cached_step *step = tally_stack_cached_step(stack, label);
  if (!TALLY_LIKELY(step->from == stack->node && step->label == label && top != stack->last &&
                    now - stack->since < TALLY_LONG_INTERVAL_TICKS && top->sp >= sp) ||
      (kind ? top->label == label : tally_frame_at_site(top, sp, site) != NULL))
    return 0;
  struct tally_node *node = step->to;
  uint64_t token = (stack->serial += TALLY_TOKEN_STEP) | kind;
  top[1].token = token;
  top[1].sp = kind ? top->sp : sp;
  top[1].site = site;
  top[1].label = label;
  top[1].node = node;
  top[1].context = top->context;
  if (kind)
    top[1].repeats = 0;
  tally_node_count_call(node);
  tally_stack_switch(stack, node, now);
  stack->top = top + 1;
  return token;
}

/* Closes the innermost frame, or returns false having changed nothing. */
TALLY_INLINE bool tally_fast_close(struct tally_stack *stack, uint64_t now) {
  struct tally_frame *top = stack->top;
  if (!TALLY_LIKELY(now - stack->since < TALLY_LONG_INTERVAL_TICKS && top != stack->last))
    return false;
  stack->top = top - 1;
  tally_stack_switch(stack, top[-1].node, now);
  return true;
}

/* Measures what a timer costs, with a stack that has none open. */
void tally_fast_path_calibrate(struct tally_stack *stack);

#endif
