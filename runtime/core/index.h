/* The one hash table, for everything that is made on first use. Finding takes no lock, and entries
 * are never removed. */
#ifndef TALLY_CORE_INDEX_H
#define TALLY_CORE_INDEX_H

#include "core/shared.h"

#include <stdbool.h>

enum tally_entry_kind {
  TALLY_ENTRY_LABEL,
  TALLY_ENTRY_MODULE,
  TALLY_ENTRY_SHARD,
  TALLY_ENTRY_SITES,
  TALLY_ENTRY_GROUP,
  TALLY_ENTRY_PENDING,
  TALLY_ENTRY_CONTEXT,
  TALLY_ENTRY_EVENT,
  TALLY_ENTRY_KEYED,
  TALLY_ENTRY_OTHER,
  TALLY_ENTRY_PATH,
  TALLY_ENTRY_STEP,
  TALLY_ENTRY_NODE,
  TALLY_ENTRY_STACK,
  TALLY_ENTRY_EXTENSION,
  TALLY_ENTRY_TEXT,
  TALLY_ENTRY_TEXTS,
};

/* A key, and the first member of what it finds. */
struct tally_entry {
  uint32_t kind;
  uint32_t length;
  const char *text;
  void *owner;
  uint64_t number;
};

/* Completes a zeroed entry that has its key, under TALLY_LOCK_STATE. It must point `text` at a copy
 * that lasts. Returns false to give up. */
typedef bool tally_entry_maker(void *entry, const void *detail);

void tally_index_attach(struct tally_shared *shared);

void *tally_index_find(const struct tally_entry *key);

/* Finds the entry or makes one of `size` bytes; NULL if that fails. `make` may be NULL. */
void *tally_index_get(const struct tally_entry *key, size_t size, tally_entry_maker *make,
                      const void *detail);

#endif
