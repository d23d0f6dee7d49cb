/* How a table is packed inside an object file. A C++ program's names run to megabytes, and most of
 * each repeats another's.
 *
 * The header stands as it is, and the arrays follow as streams: first one for each 32-bit column of
 * the arrays of structs, holding each word less the one above it, and then one for the bytes of the
 * strings. A stream alternates a count of literal elements and those elements with the length and
 * distance of a repeat, and ends once it is full. All numbers are LEB128, a word's sign being its
 * lowest bit. */
#ifndef TALLY_COMMON_PACKING_H
#define TALLY_COMMON_PACKING_H

#include "tally_abi.h"

#include <stddef.h>

/* The arrays that are packed by columns, with their elements. */
#define TALLY_PACKED_ARRAYS(ARRAY)                                                                 \
  ARRAY(probes, struct tally_probe)                                                                \
  ARRAY(terms, struct tally_term)                                                                  \
  ARRAY(rules, struct tally_rule_use)                                                              \
  ARRAY(target_names, uint32_t)

/* `table` is `packed->size` bytes of zeros. */
void tally_table_unpack(struct tally_table *table, const struct tally_table *packed);

#endif
