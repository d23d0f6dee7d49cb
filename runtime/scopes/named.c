#include "scopes/named.h"

#include "scopes/fast_path.h"
#include "scopes/frame.h"

TALLY_INLINE struct tally_thread *own_thread(void) {
  struct tally_thread *thread = tally_thread_if_cached();
  return TALLY_LIKELY(thread) ? thread : tally_thread_if_any();
}

TALLY_OUT_OF_LINE void open_named(struct tally_label *label, const char *value, uintptr_t sp) {
  struct tally_stack *stack = label ? tally_stack_enter(sp) : NULL;
  if (stack) {
    tally_frame_open(stack, &(struct tally_opening){.label = label, .value = value});
    tally_stack_leave(stack);
  }
}

TALLY_OUT_OF_LINE void close_named(const struct tally_label *label, uint64_t kind, uintptr_t sp) {
  struct tally_stack *stack = label ? tally_stack_enter(sp) : NULL;
  if (stack) {
    tally_frame_close_named(stack, label, kind);
    tally_stack_leave(stack);
  }
}

void tally_named_push(struct tally_label *key, const char *value, uintptr_t sp) {
  open_named(key, value ? value : "", sp);
}

void tally_named_pop(const struct tally_label *key, uintptr_t sp) {
  close_named(key, TALLY_TOKEN_CONTEXT, sp);
}

void tally_named_begin(struct tally_label *label, uintptr_t sp) {
  struct tally_stack *stack = tally_fast_take(own_thread(), sp);
  if (stack) {
    bool opened =
        tally_fast_open(stack, label, TALLY_TOKEN_EXPLICIT, sp, NULL, tally_cpu_counter());
    tally_stack_leave(stack);
    if (TALLY_LIKELY(opened))
      return;
  }
  open_named(label, NULL, sp);
}

void tally_named_end(const struct tally_label *label, uintptr_t sp) {
  struct tally_stack *stack = tally_fast_take(own_thread(), sp);
  if (stack) {
    const struct tally_frame *top = stack->top;
    bool closed = top->label == label && top->token % TALLY_TOKEN_STEP == TALLY_TOKEN_EXPLICIT &&
                  top->repeats == 0 && top->sp >= sp &&
                  tally_fast_close(stack, tally_cpu_counter());
    tally_stack_leave(stack);
    if (TALLY_LIKELY(closed))
      return;
  }
  close_named(label, 0, sp);
}
