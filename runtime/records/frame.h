/* Opening and closing timers and contexts, in every case; scope.c has a short cut for the usual
 * one. All of these need the stack taken. */
#ifndef TALLY_RECORDS_FRAME_H
#define TALLY_RECORDS_FRAME_H

#include "records/stack.h"

struct tally_opening {
  struct tally_label *label;
  const char *value; /* of a context; NULL for a timer */
  uintptr_t sp;      /* of a scope; 0 for an explicit frame */
  const void *site;
  bool resumed; /* no new call */
};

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
void tally_frame_close_deeper(struct tally_stack *stack, uintptr_t sp);
uint64_t tally_frame_level(const struct tally_stack *stack);
void tally_frame_close_since(struct tally_stack *stack, uint64_t level);

/* The open scope that this code opened in this frame of the machine's stack, or NULL. Only a
 * longjmp leads to opening it twice. */
static inline struct tally_frame *tally_frame_at_site(struct tally_frame *top, uintptr_t sp,
                                                      const void *site) {
  for (; top->sp == sp; top--)
    if (top->site == site)
      return top;
  return NULL;
}

#endif
