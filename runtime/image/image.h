/* A view of an arena: the process's own, or a copy of a live file that has passed its check. */
#ifndef TALLY_IMAGE_IMAGE_H
#define TALLY_IMAGE_IMAGE_H

#include "common/records.h"
#include "image/layout.h"

#include <stdbool.h>
#include <stddef.h>

struct tally_image {
  const struct tally_image_header *header; /* a copy that stays still */
  char *file;                              /* NULL where addresses are the reader's own */
  uint64_t now_ticks;                      /* open timers are charged up to here; 0 if unknown */
  uint64_t now_ns;                         /* the same for switches that are on, since 1970 */
};

/* Starts zeroed. */
struct tally_cursor {
  uint64_t segment, offset;
};

/* The next block, or NULL after the last. */
const struct tally_block *tally_image_next(const struct tally_image *image,
                                           struct tally_cursor *cursor);

/* The `count` cells at `address`, or NULL if they are not all in the arena. */
uint64_t *tally_image_cells(const struct tally_image *image, uint64_t address, uint64_t count);

/* What the last reset left, or NULL. */
const struct tally_baseline *tally_image_baseline(const struct tally_image *image);

/* What a struct tally_record_block of some kind is made of. */
struct tally_block_shape {
  uint8_t feeds;  /* enum kind, or TALLY_NO_KIND */
  uint8_t parent; /* the kind of block that `parent` refers to */
  uint8_t cells;  /* not counting a histogram's buckets */
  bool has_label;
};

struct tally_block_shape tally_image_shape(enum tally_block_kind kind);

/* How many totals a record of this kind and `number` has. */
uint32_t tally_image_record_cells(uint32_t kind, uint64_t number);

/* How many cells an inline probe has from its slot; 0 for any other. */
uint32_t tally_image_probe_cells(const struct tally_table *table, const struct tally_probe *probe);

static inline const struct tally_table *tally_image_table(const struct tally_module_block *module) {
  return module->table ? (const void *)(uintptr_t)module->table : (const void *)(module + 1);
}

static inline bool tally_image_knows_abi(const struct tally_table *table) {
  return table->abi_version >= 1 && table->abi_version <= TALLY_ABI_VERSION;
}

static inline uint32_t tally_probe_split(const struct tally_table *table,
                                         const struct tally_probe *probe) {
  return probe->buckets ? probe->buckets : table->buckets;
}

static inline const void *tally_table_array(const struct tally_table *table,
                                            struct tally_array array) {
  return (const char *)table + array.offset;
}

static inline const char *tally_table_string(const struct tally_table *table, uint32_t offset) {
  return (const char *)table + table->strings.offset + offset;
}

#endif
