/* Explains the rules that name nothing in a build, with the nearest names that it has. */
#ifndef TALLY_INVENTORY_REFUSAL_H
#define TALLY_INVENTORY_REFUSAL_H

#include "inventory/selection.h"

/* `selection` must have seen all the inventories. Returns whether there was any such rule. */
bool explain_unmatched_rules(const struct tally_rules *rules, const struct selection *selection,
                             const struct inventory *inventories, size_t count);

#endif
