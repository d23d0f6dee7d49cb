#include "query/stacks.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

bool is_stack_root(const struct name_node *node) {
  if (node->separator != ':' || !node->counted || !name_node_ends_in(node, "by-stack"))
    return false;
  /* A parameter's rows are one level deep, and each is a number or `other`. */
  for (const struct name_node *below = node + 1; below < node + node->size; below++)
    if (below->size > 1 ||
        !(name_node_ends_in(below, "other") || below->component == below->length ||
          strchr("-0123456789", below->name[below->component])))
      return true;
  return false;
}

/* The root's name, without the parts that lie between its top and its first ratio. */
static char *graph_name(const struct name_node *root) {
  const struct name_node *top = root, *first_ratio = root;
  for (; top->parent; top = top->parent)
    if (top->separator == ':')
      first_ratio = top;
  uint32_t rest = first_ratio->parent->length;
  return memory_format("%.*s%.*s", (int)top->length, root->name, (int)(root->length - rest),
                       root->name + rest);
}

struct stacks stacks_find(const struct name_tree *tree) {
  struct stacks stacks = {0};
  size_t root_capacity = 0, graph_capacity = 0, first_of_top = 0;
  for (const struct name_node *node = tree->nodes; node < tree->nodes + tree->count;) {
    if (!node->parent)
      first_of_top = stacks.graph_count;
    if (!is_stack_root(node)) {
      node++;
      continue;
    }
    char *name = graph_name(node);
    size_t graph = first_of_top;
    while (graph < stacks.graph_count && strcmp(stacks.graphs[graph], name) != 0)
      graph++;
    if (graph < stacks.graph_count) {
      free(name);
    } else {
      stacks.graphs = memory_reserve(stacks.graphs, &graph_capacity, graph + 1, sizeof name);
      stacks.graphs[stacks.graph_count++] = name;
    }
    stacks.roots =
        memory_reserve(stacks.roots, &root_capacity, stacks.root_count + 1, sizeof *stacks.roots);
    stacks.roots[stacks.root_count++] = (struct stack_root){node, graph};
    node += node->size;
  }
  return stacks;
}

void stacks_free(struct stacks *stacks) {
  for (size_t i = 0; i < stacks->graph_count; i++)
    free(stacks->graphs[i]);
  free(stacks->graphs);
  free(stacks->roots);
  *stacks = (struct stacks){0};
}
