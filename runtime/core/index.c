#include "core/index.h"

#include "common/atomics.h"
#include "common/bytes.h"
#include "core/heap.h"
#include "core/lock.h"
#include "os/os.h"

enum { FIRST_SIZE = 256, TAG_BITS = 4 };

/* Open addressing, at most half full. A place holds an entry's address, and in the bits that its
 * alignment leaves free a part of its hash, which spares a search most visits to other entries.
 *
 * An outgrown table stays mapped for those still reading it, but may turn to zeros. So a search
 * that fails is repeated if there is a newer table by then. */
struct tally_index {
  size_t mask, count;
  uintptr_t places[];
};

static struct tally_index **current;

void tally_index_attach(struct tally_shared *shared) {
  current = tally_shared_take(shared, sizeof(void *));
}

static uint64_t hash_of(const struct tally_entry *key) {
  uint64_t hash = tally_bytes_mix(tally_bytes_mix(key->kind, (uintptr_t)key->owner), key->number);
  return key->length ? tally_bytes_hash(hash, key->text, key->length) : tally_bytes_mix(hash, 0);
}

static uintptr_t tag_of(uint64_t hash) { return hash >> (64 - TAG_BITS); }

static struct tally_entry *entry_at(uintptr_t place) {
  return (struct tally_entry *)(place >> TAG_BITS << TAG_BITS);
}

static inline __attribute__((always_inline)) struct tally_entry *find(const struct tally_entry *key,
                                                                      uint64_t hash) {
  for (const struct tally_index *index = NULL, *latest;
       (latest = TALLY_ACQUIRE(*current)) != index;) {
    index = latest;
    for (uintptr_t at = hash, place; (place = TALLY_ACQUIRE(index->places[at & index->mask]));
         at++) {
      struct tally_entry *entry = entry_at(place);
      if (place == ((uintptr_t)entry | tag_of(hash)) && entry->owner == key->owner &&
          entry->number == key->number && entry->kind == key->kind &&
          entry->length == key->length && tally_bytes_equal(entry->text, key->text, key->length))
        return entry;
    }
  }
  return NULL;
}

void *tally_index_find(const struct tally_entry *key) { return find(key, hash_of(key)); }

static void place(struct tally_index *index, struct tally_entry *entry, uint64_t hash) {
  size_t at = hash;
  while (index->places[at & index->mask])
    at++;
  index->count++;
  TALLY_PUBLISH(index->places[at & index->mask], (uintptr_t)entry | tag_of(hash));
}

/* The entries and their texts lie all over memory, so each is fetched some places ahead. */
static __attribute__((cold)) void copy_entries(struct tally_index *to,
                                               const struct tally_index *from) {
  const size_t ahead = 16;
  for (size_t i = 0; i <= from->mask; i++) {
    const struct tally_entry *soon = entry_at(from->places[(i + ahead) & from->mask]);
    __builtin_prefetch(entry_at(from->places[(i + 2 * ahead) & from->mask]));
    __builtin_prefetch(soon ? soon->text : NULL);
    struct tally_entry *entry = entry_at(from->places[i]);
    if (entry)
      place(to, entry, hash_of(entry));
  }
}

static bool make_room(void) {
  struct tally_index *old = *current;
  if (old && old->count < old->mask / 2)
    return true;
  size_t size = old ? 2 * (old->mask + 1) : FIRST_SIZE;
  struct tally_index *index = tally_allocate(sizeof *index + size * sizeof *index->places);
  if (!index)
    return false;
  index->mask = size - 1;
  if (old)
    copy_entries(index, old);
  TALLY_PUBLISH(*current, index);
  if (old)
    tally_os_discard(old->places, (old->mask + 1) * sizeof *old->places);
  return true;
}

static __attribute__((noinline)) struct tally_entry *add(const struct tally_entry *key,
                                                         uint64_t hash, size_t size,
                                                         tally_entry_maker *make,
                                                         const void *detail) {
  tally_lock(TALLY_LOCK_STATE);
  struct tally_entry *entry = find(key, hash);
  if (!entry && (entry = tally_allocate(size))) {
    *entry = *key;
    if ((!make || make(entry, detail)) && make_room())
      place(*current, entry, hash);
    else
      entry = NULL;
  }
  tally_unlock(TALLY_LOCK_STATE);
  return entry;
}

void *tally_index_get(const struct tally_entry *key, size_t size, tally_entry_maker *make,
                      const void *detail) {
  uint64_t hash = hash_of(key);
  struct tally_entry *entry = find(key, hash);
  return entry ? entry : add(key, hash, size, make, detail);
}
