#include "scopes/fast_path.h"

#include "core/arena.h"
#include "core/lock.h"
#include "scopes/clock.h"

TALLY_OUT_OF_LINE void time_nothing(struct tally_stack *stack, struct tally_label *label,
                                    bool quick) {
  struct tally_frame *top = stack->top;
  if (tally_fast_open(stack, label, 0, 1, NULL,
                      quick ? tally_cpu_counter() : tally_stack_now(stack)))
    tally_fast_close(stack, quick ? tally_cpu_counter() : tally_stack_now(stack));
  stack->top = top; /* closing declines if the thread was off the processor for long */
}

/* Times empty scopes on a node that no dump sees. The quickest round is the least disturbed, and
 * taking too little off a timer is better than too much. */
void tally_fast_path_calibrate(struct tally_stack *stack) {
  enum { ROUNDS = 8, CALLS = 32 };
  bool quick = tally_clock_is_cpu();
  static struct tally_label label;
  struct tally_cached_step *step = tally_stack_cached_step(stack, &label);
  *step = (struct tally_cached_step){stack->node, &label, &stack->root};
  uint64_t least = UINT64_MAX;
  for (int round = 0; round < ROUNDS; round++) {
    uint64_t start = stack->since = tally_stack_now(stack);
    for (int call = 0; call < CALLS; call++)
      time_nothing(stack, &label, quick);
    least = stack->since - start < least ? stack->since - start : least;
  }
  step->from = NULL;
  tally_lock(TALLY_LOCK_STATE);
  TALLY_ARENA_SET(cost, (least << TALLY_COST_SHIFT) / (2 * CALLS));
  tally_unlock(TALLY_LOCK_STATE);
}
