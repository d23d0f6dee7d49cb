/* Packs a table as common/packing.h describes. */
#ifndef TALLY_PACK_PACK_H
#define TALLY_PACK_PACK_H

#include "common/packing.h"

/* Returns `*size` bytes from malloc. */
char *tally_table_pack(const struct tally_table *table, size_t *size);

#endif
