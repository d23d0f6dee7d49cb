/* The names in a build that a pattern of a rule may stand for. */
#ifndef TALLY_INVENTORY_NAMES_H
#define TALLY_INVENTORY_NAMES_H

#include "inventory/inventory.h"
#include "rules/cxx_names.h"

/* The caller frees the result. */
char *name_spelling(const struct inventory *inventory, uint32_t index,
                    struct tally_cxx_style style);

/* The role (see rules/inventory.h) of the names that follow a point's prefix. */
uint32_t role_after(enum tally_point point);

/* Goes through the names of one role, in all the inventories. Set the first three members. */
struct name_cursor {
  const struct inventory *inventory;
  size_t inventories_left;
  uint32_t role;
  uint32_t index; /* of the present name in `inventory` */
};

bool name_cursor_next(struct name_cursor *cursor);
/* Whether the pattern matches any of the names that are left. */
bool name_cursor_matches(struct name_cursor names, const struct tally_pattern *pattern);

/* The present name as one would type it in a rule: a file without its folder, and a function
 * without template arguments or parameters. The caller frees it. */
char *name_cursor_typed(const struct name_cursor *cursor);

#endif
