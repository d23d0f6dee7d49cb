/* The counters of `by stack`. Their names are paths of functions beneath NAME:by-stack. */
#ifndef TALLY_QUERY_STACKS_H
#define TALLY_QUERY_STACKS_H

#include "query/name_tree.h"

/* Whether the node is such a NAME:by-stack, and not one that holds a parameter's values. */
bool is_stack_root(const struct name_node *node);

struct stack_root {
  const struct name_node *node;
  size_t graph;
};

/* Roots whose NAMEs are parts of one whole, or the same ratio of such parts, have one unit and so
 * share a flame graph: `call:#arg0:by-stack` takes in `call/malloc:#arg0:by-stack`. */
struct stacks {
  struct stack_root *roots; /* in the tree's order */
  size_t root_count;
  char **graphs; /* their names */
  size_t graph_count;
};

struct stacks stacks_find(const struct name_tree *tree);
void stacks_free(struct stacks *stacks);

#endif
