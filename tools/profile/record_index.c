#include "profile/record_index.h"

#include "support/hash.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_SIZE = 64 };

/* Open addressing, at most half full. */
struct record_index {
  size_t mask;
  struct record_slot slots[];
};

/* Large profiles are mostly runs of numbered names. Leaving the last byte unmixed gives those
 * neighbouring slots, and so spares most of them a miss in the processor's cache. */
static uint32_t hash_text(const char *text) {
  size_t length = strlen(text);
  unsigned hash = 0;
  HASH_VALUE(text, length - (length > 0), hash);
  return length ? hash + (unsigned char)text[length - 1] : hash;
}

static uint32_t hash_key(const struct record_key *key) {
  uint64_t place = (uintptr_t)key->parent + (uintptr_t)key->context + key->kind;
  if (key->local_file)
    place += hash_text(key->local_file);
  return hash_text(key->name) + (uint32_t)(place * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

static bool has_key(const struct record *record, const struct record_key *key) {
  struct record_key own = record_key(record);
  if (own.kind != key->kind || own.parent != key->parent || own.context != key->context ||
      strcmp(own.name, key->name) != 0)
    return false;
  if (own.local_file && key->local_file)
    return strcmp(own.local_file, key->local_file) == 0;
  return own.local_file == key->local_file;
}

static void insert(struct record_index *index, struct record_slot slot) {
  size_t at = slot.hash & index->mask;
  while (index->slots[at].position)
    at = (at + 1) & index->mask;
  index->slots[at] = slot;
}

static struct record_index *rebuild(const struct profile *profile) {
  size_t size = FIRST_SIZE;
  while (size <= 2 * profile->record_count)
    size *= 2;
  struct record_index *old = profile->index;
  struct record_index *index = memory_new(1, sizeof *index + size * sizeof *index->slots);
  index->mask = size - 1;
  for (size_t i = 0; old && i <= old->mask; i++)
    if (old->slots[i].position)
      insert(index, old->slots[i]);
  for (uint32_t i = 0; !old && i < profile->record_count; i++) {
    struct record_key key = record_key(profile->records[i]);
    insert(index, (struct record_slot){hash_key(&key), i + 1});
  }
  free(old);
  return index;
}

struct record_slot *record_index_slot(struct profile *profile, const struct record_key *key) {
  if (!profile->index || 2 * profile->record_count > profile->index->mask)
    profile->index = rebuild(profile);
  struct record_index *index = profile->index;
  uint32_t hash = hash_key(key);
  for (size_t at = hash & index->mask;; at = (at + 1) & index->mask) {
    struct record_slot *slot = &index->slots[at];
    if (!slot->position) {
      slot->hash = hash;
      return slot;
    }
    if (slot->hash == hash && has_key(profile->records[slot->position - 1], key))
      return slot;
  }
}

void record_index_drop(struct profile *profile) {
  free(profile->index);
  profile->index = NULL;
}
