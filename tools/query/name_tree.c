#include "query/name_tree.h"

#include "common/name.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

/* Sorted names arrive with everything beneath a name directly after it, so only the nodes on the
 * path of the last one can still grow. */
struct builder {
  struct name_tree tree;
  size_t capacity;
  size_t open[NAME_TREE_MAX_DEPTH];
  size_t depth;
};

static void close_to(struct builder *builder, size_t depth) {
  while (builder->depth > depth) {
    size_t index = builder->open[--builder->depth];
    struct name_node *node = &builder->tree.nodes[index];
    node->size = (uint32_t)(builder->tree.count - index);
    if (node->separator != '/')
      continue;
    struct name_node *whole = &builder->tree.nodes[builder->open[builder->depth - 1]];
    whole->overflow |= node->overflow;
    if (node->counted)
      whole->nanoseconds = node->nanoseconds && (whole->nanoseconds || !whole->counted);
    whole->counted |= node->counted;
    whole->total = add_saturating(whole->total, node->total, &whole->overflow);
    whole->sites = add_saturating(whole->sites, node->sites, &(bool){false});
  }
}

static bool is_open(const struct builder *builder, const struct name_node *wanted) {
  if (wanted->depth >= builder->depth)
    return false;
  const struct name_node *node = &builder->tree.nodes[builder->open[wanted->depth]];
  size_t from = wanted->component - (wanted->depth > 0);
  return node->length == wanted->length &&
         memcmp(node->name + from, wanted->name + from, wanted->length - from) == 0;
}

static void enter(struct builder *builder, const struct name_node *node) {
  if (is_open(builder, node))
    return;
  close_to(builder, node->depth);
  struct name_tree *tree = &builder->tree;
  tree->nodes = memory_reserve(tree->nodes, &builder->capacity, tree->count + 1, sizeof *node);
  builder->open[builder->depth++] = tree->count;
  tree->nodes[tree->count++] = *node;
}

/* Opens the nodes on a name's path, and returns the last. */
static struct name_node *enter_name(struct builder *builder, const char *name, size_t length) {
  struct tally_name_walk walk = tally_name_walk(name, length);
  struct name_node node = {.name = name};
  for (;; node.depth++) {
    node.length = (uint32_t)tally_name_next_separator(&walk);
    while (node.depth == NAME_TREE_MAX_DEPTH - 1 && node.length < length) {
      if (name[node.length] == ':')
        node.separator = ':';
      node.length = (uint32_t)tally_name_next_separator(&walk);
    }
    enter(builder, &node);
    if (node.length == length)
      return &builder->tree.nodes[builder->open[node.depth]];
    node.separator = name[node.length];
    node.component = node.length + 1;
  }
}

static void attach(struct name_node *node, struct record **record) {
  if (node->record_count++ == 0)
    node->records = record;
  if ((*record)->kind != KIND_COUNT)
    return;
  node->nanoseconds = (*record)->nanoseconds && (node->nanoseconds || !node->counted);
  node->counted = true;
  node->overflow |= (*record)->overflow;
  node->total = node->own = add_saturating(node->own, (*record)->number.value, &node->overflow);
  node->sites = add_saturating(node->sites, record_sites(*record), &(bool){false});
}

struct name_tree name_tree_build(struct profile *profile) { return name_tree_of(profile, ~0U); }

struct name_tree name_tree_of(struct profile *profile, unsigned kinds) {
  profile_sort(profile);
  struct builder builder = {0};
  /* Even an empty tree has an array, as C allows no arithmetic on NULL. */
  builder.tree.nodes = memory_reserve(NULL, &builder.capacity, 1, sizeof(struct name_node));
  for (size_t i = 0, end = profile_first_timer(profile); i < end; i++) {
    struct record **record = &profile->records[i];
    records_prefetch(profile->records, i, end);
    if (kinds >> (*record)->kind & 1)
      attach(enter_name(&builder, (*record)->name, (*record)->name_length), record);
  }
  close_to(&builder, 0);

  struct name_node *path[NAME_TREE_MAX_DEPTH] = {0};
  for (size_t i = 0; i < builder.tree.count; i++) {
    struct name_node *node = &builder.tree.nodes[i];
    node->parent = node->depth ? path[node->depth - 1] : NULL;
    path[node->depth] = node;
  }
  return builder.tree;
}

void name_tree_free(struct name_tree *tree) {
  free(tree->nodes);
  *tree = (struct name_tree){0};
}

bool name_node_ends_in(const struct name_node *node, const char *component) {
  size_t length = node->length - node->component;
  return length == strlen(component) &&
         memcmp(node->name + node->component, component, length) == 0;
}

bool is_breakdown(const struct name_node *node) {
  return node->separator == ':' && starts_with(node->name + node->component, "by-");
}
