/* What instrumented code calls for `by caller` and `by stack`; see tally_abi_callers.h. */
#include "entry/entry.h"
#include "modules/call_stack.h"
#include "modules/current_call.h"

enum { RECENT_BITS = 13 };

/* Extending a stack may happen at every call, so the hash table has this cache in front of it. */
static const struct tally_extension *recent[1 << RECENT_BITS];

static __attribute__((noinline)) const struct tally_call_stack *
extend_and_remember(const struct tally_call_stack *stack, const struct tally_frames *frames,
                    const struct tally_extension **place) {
  const struct tally_extension *found =
      tally_ready() ? tally_call_stack_extend(stack, frames) : NULL;
  TALLY_PUBLISH(*place, found);
  return found ? found->result : NULL;
}

static inline const struct tally_call_stack *extend(const struct tally_call_stack *stack,
                                                    const struct tally_frames *frames) {
  enum { ALIGNMENT_BITS = 4 };
  const struct tally_extension **place =
      &recent[((uintptr_t)stack >> ALIGNMENT_BITS ^ frames->hash) % (1 << RECENT_BITS)];
  const struct tally_extension *known = TALLY_ACQUIRE(*place);
  if (__builtin_expect(known && known->entry.owner == stack && known->entry.number == frames->hash,
                       1))
    return known->result;
  return extend_and_remember(stack, frames, place);
}

TALLY_EXPORT const struct tally_call_stack *
__tally_stack_extend(const struct tally_call_stack *stack, const struct tally_frames *frames) {
  return frames ? extend(stack, frames) : stack;
}

TALLY_EXPORT const struct tally_call_stack *
__tally_stack_of_last(const struct tally_frames *frames) {
  return frames ? extend(TALLY_LAST_FRAME_ONLY, frames) : NULL;
}

static __attribute__((noinline)) struct tally_call *find_call(void) {
  static struct tally_call nowhere;
  struct tally_call *call = tally_ready() ? tally_current_call() : NULL;
  return call ? call : &nowhere;
}

static inline struct tally_call *thread_call(void) {
  struct tally_call *call = tally_current_call_if_cached();
  return call ? call : find_call();
}

TALLY_EXPORT struct tally_call *__tally_thread_call(void) { return thread_call(); }

TALLY_EXPORT void __tally_callback_begin(struct tally_call *saved) {
  /* Any number serves as the hash, as these frames are not spelled out anywhere else. */
  static const struct {
    struct tally_frames frames;
    char name[sizeof "(uninstrumented)"];
  } uninstrumented = {{.hash = 1, .count = 1}, "(uninstrumented)"};

  struct tally_call *call = thread_call();
  *saved = *call;
  if (saved->callee == 0) {
    call->frames = NULL;
    call->stack = NULL;
  } else if (saved->callee > 0 || !(saved->callee & TALLY_CALLEE_IS_SYSTEM)) {
    call->stack = saved->frames ? extend(saved->stack, saved->frames) : saved->stack;
    call->frames = &uninstrumented.frames;
  }
}

TALLY_EXPORT void __tally_callback_end(const struct tally_call *saved) {
  struct tally_call *call = thread_call();
  call->frames = saved->frames;
  call->stack = saved->stack;
  TALLY_SIGNAL_FENCE();
  call->callee = saved->callee;
}
