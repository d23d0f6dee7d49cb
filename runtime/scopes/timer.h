/* The tree of timers. Threads share its paths, and each has a node of its own for those it uses.
 *
 * Recursion folds so that a path is at most twice as long as there are names, while it still holds
 * just the names that are open and ends in the innermost. That keeps each name's self time and
 * total exact. Entering the innermost name again stays on its path; entering any other name that
 * is on the path adds a step, which the next such entry replaces. */
#ifndef TALLY_SCOPES_TIMER_H
#define TALLY_SCOPES_TIMER_H

#include "core/label.h"
#include "log/log.h"

enum { TALLY_MAX_TIMER_PATHS = 1 << 19, TALLY_MAX_TIMER_DEPTH = 2048 };

struct tally_path {
  struct tally_entry entry; /* `owner` is the parent, NULL at a root; `number` is the label */
  uint32_t depth;
  bool reentry;  /* the name is further up the path too */
  bool overflow; /* it is `other`, or inside it */
  struct tally_definition definition;
};

struct tally_node {
  struct tally_entry entry; /* `owner` is the path and `number` the stack */
  uint64_t *cells;
};

static inline struct tally_path *tally_node_path(const struct tally_node *node) {
  return node->entry.owner;
}

void tally_timer_attach(struct tally_shared *shared);

/* Where a stack gets to by entering `label` from `node`. NULL if memory has run out. */
struct tally_node *tally_timer_step(const struct tally_node *node, struct tally_label *label);

#endif
