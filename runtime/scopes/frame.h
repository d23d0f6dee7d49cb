/* Opening and closing timers and contexts, in every case; fast_path.h serves the usual one. Those
 * that are given a stack need it taken. */
#ifndef TALLY_SCOPES_FRAME_H
#define TALLY_SCOPES_FRAME_H

#include "scopes/stack.h"

struct tally_opening {
  struct tally_label *label;
  const char *value; /* of a context; NULL for a timer */
  uintptr_t sp;      /* of a scope; 0 for an explicit frame */
  const void *site;
  bool resumed; /* no new call */
};

/* Takes the caller's stack, and closes the scopes that lie deeper than `sp`: a longjmp has left
 * them. */
struct tally_stack *tally_stack_enter(uintptr_t sp);
/* Closes all that the calling thread has open. */
void tally_frame_close_own(void *unused);

/* Returns the token. */
uint64_t tally_frame_open(struct tally_stack *stack, const struct tally_opening *opening);

/* Closes a scope and the scopes inside it. Explicit frames inside it stay open. */
void tally_frame_close_scope(struct tally_stack *stack, uint64_t token);

/* Closes the innermost explicit frame of this name, and those of its kind inside it. Other frames
 * inside it stay open. `kind` is TALLY_TOKEN_CONTEXT or 0. */
void tally_frame_close_named(struct tally_stack *stack, const struct tally_label *label,
                             uint64_t kind);

/* These close frames of every kind. */
void tally_frame_close_above(struct tally_stack *stack, const struct tally_frame *kept);
uint64_t tally_frame_level(const struct tally_stack *stack);
void tally_frame_close_since(struct tally_stack *stack, uint64_t level);

#endif
