/* The tree of a profile's names, with totals. Timers are not in it, as they have a tree of their
 * own. It points into the profile, and lasts while that is unchanged. */
#ifndef TALLY_QUERY_NAME_TREE_H
#define TALLY_QUERY_NAME_TREE_H

#include "profile/profile.h"

/* What lies deeper in a name is taken as one component, so code may recurse over the tree. */
enum { NAME_TREE_MAX_DEPTH = 160 };

struct name_node {
  const char *name;         /* the whole name is its first `length` bytes; no NUL need follow */
  struct name_node *parent; /* NULL at the top */
  struct record **records;  /* of exactly this name: one for each kind, local file and context */
  int64_t own;              /* the counters of exactly this name */
  int64_t total;            /* `own` and the totals of its parts */
  int64_t sites;            /* the site counts, added up as `total` is */
  uint32_t record_count;
  uint32_t length;
  uint32_t component; /* where the last component starts in `name` */
  uint32_t size;      /* nodes in its subtree, itself included: `node + size` is what follows it */
  uint8_t depth;      /* 0 at the top */
  char separator;     /* before the last component: '/', ':', or 0 at the top */
  bool counted;       /* some counter feeds `total` */
  bool nanoseconds;   /* every counter that feeds `total` is a time */
  bool overflow;      /* `total` stands at a limit */
};

/* Nodes are in name order, each followed by its subtree. So the children of `node` are:
 *   for (child = node + 1; child < node + node->size; child += child->size) */
struct name_tree {
  struct name_node *nodes;
  size_t count;
};

/* Sorts the profile. */
struct name_tree name_tree_build(struct profile *profile);
/* The same, of the kinds whose bit (1 << kind) is set. */
struct name_tree name_tree_of(struct profile *profile, unsigned kinds);
void name_tree_free(struct name_tree *tree);

/* Is this its last component? */
bool name_node_ends_in(const struct name_node *node, const char *component);
/* Is it a NAME:by-KEY? */
bool is_breakdown(const struct name_node *node);

#endif
