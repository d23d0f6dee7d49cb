/* The sites that rules name in a build, as `tally list` prints them. */
#ifndef TALLY_INVENTORY_LISTING_H
#define TALLY_INVENTORY_LISTING_H

#include "display/terminal.h"
#include "inventory/selection.h"

/* Set the first two members, and leave the rest 0. */
struct site_list {
  const struct tally_rules *rules;
  const struct terminal *terminal;

  struct listed_site *sites;
  size_t count, capacity;
};

/* The inventory must stay open until the list is freed. */
void site_list_add(struct site_list *list, struct selection *selection,
                   const struct inventory *inventory);

/* Prints each site once, though it may be in many objects, by file and line. With `by_rule`, they
 * stand under their rules. */
void site_list_print(struct site_list *list, bool by_rule);

void site_list_free(struct site_list *list);

#endif
