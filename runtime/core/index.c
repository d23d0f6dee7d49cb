#include "core/index.h"

#include "common/atomics.h"
#include "common/bytes.h"
#include "core/heap.h"
#include "core/lock.h"

enum { FIRST_SIZE = 256 };

/* Open addressing, at most half full. An outgrown table stays, for those still reading it. */
struct tally_index {
  size_t mask, count;
  struct tally_entry *places[];
};

static struct tally_index **current;

void tally_index_attach(struct tally_shared *shared) {
  current = tally_shared_take(shared, sizeof(void *));
}

static uint64_t hash_of(const struct tally_entry *key) {
  uint64_t hash = tally_bytes_mix(tally_bytes_mix(key->kind, (uintptr_t)key->owner), key->number);
  return key->length ? tally_bytes_hash(hash, key->text, key->length) : tally_bytes_mix(hash, 0);
}

void *tally_index_find(const struct tally_entry *key) {
  const struct tally_index *index = TALLY_ACQUIRE(*current);
  if (!index)
    return NULL;
  for (uint64_t hash = hash_of(key);; hash++) {
    struct tally_entry *entry = TALLY_ACQUIRE(index->places[hash & index->mask]);
    if (!entry ||
        (entry->owner == key->owner && entry->number == key->number && entry->kind == key->kind &&
         entry->length == key->length && tally_bytes_equal(entry->text, key->text, key->length)))
      return entry;
  }
}

static void place(struct tally_index *index, struct tally_entry *entry) {
  uint64_t hash = hash_of(entry);
  while (index->places[hash & index->mask])
    hash++;
  index->count++;
  TALLY_PUBLISH(index->places[hash & index->mask], entry);
}

static bool make_room(void) {
  struct tally_index *old = *current;
  if (old && old->count < old->mask / 2)
    return true;
  size_t size = old ? 2 * (old->mask + 1) : FIRST_SIZE;
  struct tally_index *index = tally_allocate(sizeof *index + size * sizeof(void *));
  if (!index)
    return false;
  index->mask = size - 1;
  for (size_t i = 0; old && i <= old->mask; i++)
    if (old->places[i])
      place(index, old->places[i]);
  TALLY_PUBLISH(*current, index);
  return true;
}

void *tally_index_get(const struct tally_entry *key, size_t size, tally_entry_maker *make,
                      const void *detail) {
  struct tally_entry *entry = tally_index_find(key);
  if (entry)
    return entry;
  tally_lock(TALLY_LOCK_STATE);
  if (!(entry = tally_index_find(key)) && (entry = tally_allocate(size))) {
    *entry = *key;
    if ((!make || make(entry, detail)) && make_room())
      place(*current, entry);
    else
      entry = NULL;
  }
  tally_unlock(TALLY_LOCK_STATE);
  return entry;
}
