/* Completes the last word of a rule that is being typed, for the shells. */
#ifndef TALLY_INVENTORY_COMPLETION_H
#define TALLY_INVENTORY_COMPLETION_H

#include "inventory/inventory.h"

#include <stdio.h>

/* Prints each text that may be added to `typed`, one a line. The shells split words in their own
 * ways, but can all append. */
void completions_print(FILE *stream, const char *typed, const struct inventory *inventories,
                       size_t count);

#endif
