/* The counters as an outline: which of them answer a question, and which only group others. */
#ifndef TALLY_SHOW_COUNTER_ITEMS_H
#define TALLY_SHOW_COUNTER_ITEMS_H

#include "query/name_tree.h"
#include "show/section.h"

/* An item's source is a node of the name tree or, where several files count under its name, the
 * record of one. A branch is a node too, with its outcomes as parts. */
enum { ITEM_NODE, ITEM_BRANCH, ITEM_FILE };

void counter_items_add(struct section *section, const struct name_tree *tree);

#endif
