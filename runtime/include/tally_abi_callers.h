/* The part of the ABI that serves `by caller` and `by stack`.
 *
 * Before a call that may lead to such a site, a function describes the call in its thread's
 * struct tally_call. The callee copies that as it is entered, and clears `callee`. Each function
 * thus holds its own callers in its own frame, and a return, a tail call, an exception, a longjmp
 * or a switch of fibers has nothing to undo.
 *
 * A function that finds another callee there was entered by code that describes no calls: a
 * library, or the kernel delivering a signal. Only then does it put the struct back as it returns.
 */
#ifndef TALLY_ABI_CALLERS_H
#define TALLY_ABI_CALLERS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The source functions that a call is in, outermost first: several, if some were inlined. Their
 * names follow the struct as ready-made components, each ending in NUL. */
struct tally_frames {
  uint64_t hash; /* of all the rest */
  uint32_t count;
  uint32_t ends_at_site; /* 1 if the last function holds the site itself */
};

/* A path of calls, which the runtime keeps for as long as the process. NULL is the empty one. */
struct tally_call_stack;

struct tally_call {
  /* 0 if no call is under way. Positive, the address that an indirect call goes to. Negative, a
   * hash of the callee's symbol, which has TALLY_CALLEE_IS_SYSTEM if callers pass over it. */
  int64_t callee;
  const struct tally_frames *frames;    /* NULL if the caller is unknown */
  const struct tally_call_stack *stack; /* what lies outside `frames`; only for `by stack` */
};

enum { TALLY_CALLEE_IS_SYSTEM = 1 };

/* The calling thread's struct. Code that is compiled for an executable may use the thread-local
 * variable __tally_call instead. */
struct tally_call *__tally_thread_call(void);
/* Its distance from the thread pointer, if that is known to be the same for all threads, or 0. */
extern intptr_t __tally_call_distance;

/* Bracket a function that was not the described callee. The first saves the thread's struct, and
 * makes it say what is known of the function's callers. The second puts it back. */
void __tally_callback_begin(struct tally_call *saved);
void __tally_callback_end(const struct tally_call *saved);

/* The stack with the frames added, and the stack that has only the last of the frames. `frames` may
 * be NULL. A result is the key of a probe with TALLY_KEY_STACK or TALLY_KEY_CALLER. */
const struct tally_call_stack *__tally_stack_extend(const struct tally_call_stack *stack,
                                                    const struct tally_frames *frames);
const struct tally_call_stack *__tally_stack_of_last(const struct tally_frames *frames);

#ifdef __cplusplus
}
#endif

#endif
