/* Reads an inventory: the sites that one object offers to rules (see rules/inventory.h). */
#ifndef TALLY_INVENTORY_INVENTORY_H
#define TALLY_INVENTORY_INVENTORY_H

#include "rules/inventory.h"
#include "rules/matcher.h"

struct inventory {
  const struct tally_inventory_header *header;
  const struct tally_inventory_name *names;
  const struct tally_inventory_site *sites;
  const struct tally_inventory_miss *misses;
  const char *text;
  size_t size;
};

/* Returns false if the file is missing, cut short or no inventory. */
bool inventory_open(struct inventory *inventory, const char *path);
void inventory_close(struct inventory *inventory);

/* A reference that leads out of the file gives "", or the name that stands for none. Checking each
 * as it is used leaves most of a large file unread. */
const char *inventory_text(const struct inventory *inventory, uint32_t offset);
const struct tally_inventory_name *inventory_name(const struct inventory *inventory,
                                                  uint32_t index);

/* NULL unless the object was compiled with a rule of this text, which took none of its sites. */
const char *inventory_reason_for_miss(const struct inventory *inventory, const char *rule);

struct tally_spellings inventory_spellings(const struct inventory *inventory, uint32_t index);

#endif
