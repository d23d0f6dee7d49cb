/* The entry points of timers and contexts that are tied to a frame of the machine's stack. Each
 * tries the fast path with the cached thread, so that the usual case calls nothing. */
#include "entry/entry.h"
#include "modules/keyed.h"
#include "modules/text_keys.h"
#include "scopes/fast_path.h"
#include "scopes/frame.h"
#include "tally.h"

static uint64_t open_slowly(const struct tally_opening *opening) {
  struct tally_stack *stack = opening->label ? tally_stack_enter(opening->sp) : NULL;
  if (!stack)
    return 0;
  uint64_t token = tally_frame_open(stack, opening);
  tally_stack_leave(stack);
  return token;
}

static uint64_t open_probe(struct tally_module *module, uint32_t probe, int64_t operand,
                           uintptr_t sp, const void *site, bool resumed) {
  struct tally_module_state *state = tally_ready_module(module);
  if (!state)
    return 0;
  const struct tally_probe *about = tally_module_probe(state, probe);
  struct tally_opening opening = {tally_keyed_label(state, probe, operand, sp), NULL, sp, site,
                                  resumed};
  char digits[24];
  if (about->op == TALLY_OP_CONTEXT_TEXT) {
    opening.value = operand ? tally_text_of_key((uintptr_t)operand)
                            : tally_table_string(state->table, about->text);
  } else if (about->op == TALLY_OP_CONTEXT_INT) {
    struct tally_out out = tally_out_to_buffer(digits, sizeof digits);
    tally_out_field(&out, "", operand);
    opening.value = tally_out_string(&out);
  }
  return open_slowly(&opening);
}

/* Returns the token, or 0. */
TALLY_INLINE uint64_t try_to_open(const struct tally_thread *thread, struct tally_module *module,
                                  uint32_t probe, uintptr_t sp, const void *site) {
  const struct tally_module_state *state = TALLY_ACQUIRE(module->state);
  struct tally_label *label =
      TALLY_LIKELY(state) ? TALLY_LOAD(state->probes[probe].plain_timer) : NULL;
  struct tally_stack *stack = TALLY_LIKELY(label) ? tally_fast_take(thread, sp) : NULL;
  if (!stack)
    return 0;
  uint64_t token = tally_fast_open(stack, label, 0, sp, site, tally_cpu_counter());
  tally_stack_leave(stack);
  return token;
}

TALLY_OUT_OF_LINE uint64_t open_uncached(struct tally_module *module, uint32_t probe,
                                         int64_t operand, uintptr_t sp, const void *site) {
  bool untried = tally_ready() && !tally_thread_if_cached();
  uint64_t token = untried ? try_to_open(tally_thread_if_any(), module, probe, sp, site) : 0;
  return token ? token : open_probe(module, probe, operand, sp, site, false);
}

TALLY_EXPORT uint64_t __tally_scope_begin(struct tally_module *module, uint32_t probe,
                                          int64_t operand) {
  uintptr_t sp = TALLY_CALLER_SP();
  const void *site = __builtin_return_address(0);
  uint64_t token = try_to_open(tally_thread_if_cached(), module, probe, sp, site);
  return TALLY_LIKELY(token) ? token : open_uncached(module, probe, operand, sp, site);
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

TALLY_INLINE bool try_to_close(const struct tally_thread *thread, uint64_t token, uintptr_t sp) {
  struct tally_stack *stack = tally_fast_take(thread, sp);
  if (!stack)
    return false;
  bool closed = stack->top->token == token && token % TALLY_TOKEN_STEP == 0 &&
                tally_fast_close(stack, tally_cpu_counter());
  tally_stack_leave(stack);
  return closed;
}

TALLY_OUT_OF_LINE void close_uncached(uint64_t token, uintptr_t sp) {
  if (!token || !tally_ready() ||
      (!tally_thread_if_cached() && try_to_close(tally_thread_if_any(), token, sp)))
    return;
  struct tally_stack *stack = tally_stack_take(sp);
  if (stack) {
    tally_frame_close_scope(stack, token);
    tally_stack_leave(stack);
  }
}

TALLY_EXPORT void __tally_scope_end(uint64_t token) {
  if (!TALLY_LIKELY(try_to_close(tally_thread_if_cached(), token, TALLY_CALLER_SP())))
    close_uncached(token, TALLY_CALLER_SP());
}

__attribute__((alias("__tally_scope_end"))) void tally_scope_close(uint64_t token);

/* The thread's stack if its level is simply its serial number, which is the usual case; else NULL.
 * While all timers are off, this is all that a setjmp costs. */
TALLY_INLINE const struct tally_stack *plain_stack(uintptr_t sp) {
  const struct tally_thread *thread = tally_thread_if_cached();
  const struct tally_stack *stack = thread ? thread->stack : NULL;
  return stack && !stack->busy && stack->top->sp >= sp && stack->node == stack->top->node ? stack
                                                                                          : NULL;
}

TALLY_EXPORT uint64_t __tally_scope_level(void) {
  const struct tally_stack *plain = plain_stack(TALLY_CALLER_SP());
  if (plain)
    return plain->serial;
  struct tally_stack *stack = tally_ready() ? tally_stack_enter(TALLY_CALLER_SP()) : NULL;
  if (!stack)
    return 0;
  uint64_t level = tally_frame_level(stack);
  tally_stack_leave(stack);
  return level;
}

TALLY_EXPORT void __tally_scope_unwind(uint64_t level) {
  const struct tally_stack *plain = plain_stack(TALLY_CALLER_SP());
  if (plain && plain->serial == level)
    return;
  struct tally_stack *stack = level ? tally_stack_take(TALLY_CALLER_SP()) : NULL;
  if (stack) {
    tally_frame_close_since(stack, level);
    tally_stack_leave(stack);
  }
}
