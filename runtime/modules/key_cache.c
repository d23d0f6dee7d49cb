#include "modules/key_cache.h"

#include "common/atomics.h"
#include "core/arena.h"
#include "core/lock.h"

enum { PLACES = 1 << TALLY_KEY_CACHE_BITS, MOST_STEPS = 4 };

/* A free place holds a key that inline code never looks for there: 0, or the key 1 in the two
 * places where it looks for 0. */
static bool is_free(uint64_t place, uint64_t held) { return held == (place < 2); }

/* The entry that holds the key or else is free for it, or NULL. Entries never change hands. */
static uint64_t *find_entry(uint64_t cache, uint64_t key, bool *found) {
  uint64_t home = tally_hash_of(key, TALLY_KEY_CACHE_BITS);
  for (uint64_t step = 0; step < MOST_STEPS; step++) {
    uint64_t place = home + step;
    uint64_t *entry = (uint64_t *)(uintptr_t)cache + place * TALLY_KEY_ENTRY_CELLS;
    uint64_t held = TALLY_ACQUIRE(*entry);
    if ((place == 0) != (key == 0))
      continue;
    *found = !is_free(place, held);
    if (held == key || !*found)
      return entry;
  }
  return NULL;
}

uint64_t *tally_key_cache_find(const uint64_t *cell, uint64_t key) {
  uint64_t cache = TALLY_ACQUIRE(*cell);
  bool found = false;
  uint64_t *entry = cache > TALLY_KEY_CACHE_MISSES ? find_entry(cache, key, &found) : NULL;
  return entry && found ? entry + 1 : NULL;
}

static void fill(uint64_t *cell, uint64_t key, const struct tally_label *label) {
  if (TALLY_LOAD(*cell) == TALLY_KEY_CACHE_MISSES) {
    uint64_t *cache = tally_arena_cells((PLACES + MOST_STEPS) * TALLY_KEY_ENTRY_CELLS);
    if (cache)
      cache[0] = cache[TALLY_KEY_ENTRY_CELLS] = 1;
    TALLY_PUBLISH(*cell, (uintptr_t)cache);
  }
  uint64_t cache = TALLY_LOAD(*cell);
  bool found = false;
  uint64_t *entry = cache > TALLY_KEY_CACHE_MISSES ? find_entry(cache, key, &found) : NULL;
  if (!entry || found)
    return;
  const struct tally_record_block *record = tally_arena_record(
      (struct tally_record_block){.block.kind = TALLY_BLOCK_COUNT, .label = label->id}, "", 0);
  if (record && tally_arena_add_shard(record->first_total, TALLY_SUM_CELLS, entry + 1))
    TALLY_PUBLISH(*entry, key);
}

void tally_key_cache_add(uint64_t *cell, uint64_t key, const struct tally_label *label) {
  uint64_t cache = TALLY_ACQUIRE(*cell);
  bool found = false;
  if (cache < TALLY_KEY_CACHE_MISSES) {
    TALLY_REPLACE(*cell, cache, cache + 1);
  } else if (cache == TALLY_KEY_CACHE_MISSES || find_entry(cache, key, &found)) {
    tally_lock(TALLY_LOCK_STATE);
    fill(cell, key, label);
    tally_unlock(TALLY_LOCK_STATE);
  }
}
