/* Where timers and contexts open and close. A timer that has been this way before, on a stack with
 * room and the processor's clock, takes the short cut here; frame.c does the rest. */
#include "records/scope.h"
#include "os/cpu_counter.h"
#include "records/frame.h"
#include "records/keyed.h"
#include "tally.h"

/* A stretch this long, or one that runs backwards, leaves the short cut to look at the clock. */
enum { LONG_STRETCH_TICKS = 1 << 24 };

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))

INLINE bool take_quickly(struct tally_stack *stack, uintptr_t sp) {
  if (!LIKELY(stack && stack->quick && !stack->busy))
    return false;
  stack->busy = sp;
  TALLY_SIGNAL_FENCE();
  return true;
}

/* Opens a timer whose `kind` is 0 or TALLY_TOKEN_EXPLICIT. Returns the token, or 0 having changed
 * nothing. */
INLINE uint64_t open_quickly(struct tally_stack *stack, struct tally_label *label, uint64_t kind,
                             uintptr_t sp, const void *site, uint64_t now) {
  struct tally_frame *top = stack->top;
  const struct tally_cached_step *step = tally_stack_cached_step(stack, label);
  if (!LIKELY(step->from == stack->node && step->label == label && top != stack->last &&
              now - stack->since < LONG_STRETCH_TICKS && top->sp >= sp) ||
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
INLINE bool close_quickly(struct tally_stack *stack, uint64_t now) {
  struct tally_frame *top = stack->top;
  if (!LIKELY(now - stack->since < LONG_STRETCH_TICKS && top != stack->last))
    return false;
  stack->top = top - 1;
  tally_stack_switch(stack, top[-1].node, now);
  return true;
}

static uint64_t open_slowly(const struct tally_opening *opening) {
  struct tally_stack *stack = opening->label ? tally_stack_enter(opening->sp) : NULL;
  if (!stack)
    return 0;
  uint64_t token = tally_frame_open(stack, opening);
  tally_stack_leave(stack);
  return token;
}

OUT_OF_LINE uint64_t open_probe(struct tally_module *module, uint32_t probe, int64_t operand,
                                uintptr_t sp, const void *site, bool resumed) {
  struct tally_module_state *state = tally_module_state(module);
  if (!state)
    return 0;
  const struct tally_probe *about = tally_module_probe(state, probe);
  struct tally_opening opening = {tally_keyed_label(state, probe, operand, sp), NULL, sp, site,
                                  resumed};
  char digits[24];
  if (about->op == TALLY_OP_CONTEXT_TEXT) {
    opening.value = tally_table_string(state->table, about->text);
  } else if (about->op == TALLY_OP_CONTEXT_INT) {
    struct tally_out out = tally_out_to_buffer(digits, sizeof digits);
    tally_out_field(&out, "", operand);
    opening.value = tally_out_string(&out);
  }
  return open_slowly(&opening);
}

TALLY_EXPORT uint64_t __tally_scope_begin(struct tally_module *module, uint32_t probe,
                                          int64_t operand) {
  struct tally_stack *stack = tally_own_stack;
  const struct tally_module_state *state = TALLY_ACQUIRE(module->state);
  uintptr_t sp = TALLY_CALLER_SP();
  const void *site = __builtin_return_address(0);
  struct tally_label *label = LIKELY(state) ? TALLY_LOAD(state->probes[probe].plain_timer) : NULL;
  if (LIKELY(label) && take_quickly(stack, sp)) {
    uint64_t token = open_quickly(stack, label, 0, sp, site, tally_cpu_counter());
    tally_stack_leave(stack);
    if (LIKELY(token))
      return token;
  }
  return open_probe(module, probe, operand, sp, site, false);
}

TALLY_EXPORT uint64_t __tally_scope_resume(struct tally_module *module, uint32_t probe,
                                           int64_t operand) {
  return open_probe(module, probe, operand, TALLY_CALLER_SP(), __builtin_return_address(0), true);
}

uint64_t tally_scope_open(const char *name) {
  if (!tally_ready())
    return 0;
  struct tally_opening opening = {tally_label(name), NULL, TALLY_CALLER_SP(),
                                  __builtin_return_address(0), false};
  return open_slowly(&opening);
}

OUT_OF_LINE void close_slowly(uint64_t token, uintptr_t sp) {
  struct tally_stack *stack = token && tally_ready() ? tally_stack_take(sp) : NULL;
  if (stack) {
    tally_frame_close_scope(stack, token);
    tally_stack_leave(stack);
  }
}

INLINE void close_scope(uint64_t token, uintptr_t sp) {
  struct tally_stack *stack = tally_own_stack;
  if (take_quickly(stack, sp)) {
    bool closed = stack->top->token == token && token % TALLY_TOKEN_STEP == 0 &&
                  close_quickly(stack, tally_cpu_counter());
    tally_stack_leave(stack);
    if (LIKELY(closed))
      return;
  }
  close_slowly(token, sp);
}

TALLY_EXPORT void __tally_scope_end(uint64_t token) { close_scope(token, TALLY_CALLER_SP()); }

void tally_scope_close(uint64_t token) { close_scope(token, TALLY_CALLER_SP()); }

TALLY_EXPORT uint64_t __tally_scope_level(void) {
  struct tally_stack *stack = tally_ready() ? tally_stack_enter(TALLY_CALLER_SP()) : NULL;
  if (!stack)
    return 0;
  uint64_t level = tally_frame_level(stack);
  tally_stack_leave(stack);
  return level;
}

TALLY_EXPORT void __tally_scope_unwind(uint64_t level) {
  struct tally_stack *stack = level ? tally_stack_take(TALLY_CALLER_SP()) : NULL;
  if (stack) {
    tally_frame_close_since(stack, level);
    tally_stack_leave(stack);
  }
}

OUT_OF_LINE void open_named(struct tally_label *label, const char *value, uintptr_t sp) {
  struct tally_stack *stack = label ? tally_stack_enter(sp) : NULL;
  if (stack) {
    tally_frame_open(stack, &(struct tally_opening){.label = label, .value = value});
    tally_stack_leave(stack);
  }
}

OUT_OF_LINE void close_named(const struct tally_label *label, uint64_t kind, uintptr_t sp) {
  struct tally_stack *stack = label ? tally_stack_enter(sp) : NULL;
  if (stack) {
    tally_frame_close_named(stack, label, kind);
    tally_stack_leave(stack);
  }
}

void tally_scope_push(struct tally_label *key, const char *value, uintptr_t sp) {
  open_named(key, value ? value : "", sp);
}

void tally_scope_pop(const struct tally_label *key, uintptr_t sp) {
  close_named(key, TALLY_TOKEN_CONTEXT, sp);
}

void tally_scope_begin_named(struct tally_label *label, uintptr_t sp) {
  struct tally_stack *stack = tally_own_stack;
  if (take_quickly(stack, sp)) {
    bool opened = open_quickly(stack, label, TALLY_TOKEN_EXPLICIT, sp, NULL, tally_cpu_counter());
    tally_stack_leave(stack);
    if (LIKELY(opened))
      return;
  }
  open_named(label, NULL, sp);
}

void tally_scope_end_named(const struct tally_label *label, uintptr_t sp) {
  struct tally_stack *stack = tally_own_stack;
  if (take_quickly(stack, sp)) {
    const struct tally_frame *top = stack->top;
    bool closed = top->label == label && top->token % TALLY_TOKEN_STEP == TALLY_TOKEN_EXPLICIT &&
                  top->repeats == 0 && top->sp >= sp && close_quickly(stack, tally_cpu_counter());
    tally_stack_leave(stack);
    if (LIKELY(closed))
      return;
  }
  close_named(label, 0, sp);
}

OUT_OF_LINE void time_nothing(struct tally_stack *stack, struct tally_label *label, bool quick) {
  struct tally_frame *top = stack->top;
  if (open_quickly(stack, label, 0, 1, NULL, quick ? tally_cpu_counter() : tally_stack_now(stack)))
    close_quickly(stack, quick ? tally_cpu_counter() : tally_stack_now(stack));
  stack->top = top; /* closing declines if the thread was off the processor for long */
}

/* Times empty scopes on a node that no dump sees. The quickest round is the least disturbed, and
 * taking too little off a timer is better than too much. */
void tally_scope_calibrate(struct tally_stack *stack) {
  enum { ROUNDS = 8, CALLS = 32 };
  struct tally_image_header *header = &tally_process->arena.header;
  static struct tally_label label;
  struct tally_cached_step *step = tally_stack_cached_step(stack, &label);
  *step = (struct tally_cached_step){stack->node, &label, &stack->root};
  uint64_t least = UINT64_MAX;
  for (int round = 0; round < ROUNDS; round++) {
    uint64_t start = stack->since = tally_stack_now(stack);
    for (int call = 0; call < CALLS; call++)
      time_nothing(stack, &label, header->clock == TALLY_CLOCK_CPU);
    least = stack->since - start < least ? stack->since - start : least;
  }
  step->from = NULL;
  tally_lock(TALLY_LOCK_STATE);
  tally_arena_set(&header->cost, (least << TALLY_COST_SHIFT) / (2 * CALLS));
  tally_unlock(TALLY_LOCK_STATE);
}
