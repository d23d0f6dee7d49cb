#include "modules/shard.h"

#include "common/atomics.h"
#include "core/arena.h"
#include "core/heap.h"
#include "core/lock.h"
#include "core/thread.h"

struct shard {
  struct tally_entry
      entry; /* `owner` is the module's state; `number` a thread or a thread pointer */
  int64_t *cells;
};

static bool make_shard(void *entry, const void *detail) {
  const struct tally_module_state *state = detail;
  uint32_t count = state->table->cell_count;
  uint64_t *block = tally_arena_cells(TALLY_SHARD_HEAD + count);
  uint64_t *cells = block ? block + TALLY_SHARD_HEAD : NULL;
  return (((struct shard *)entry)->cells =
              (int64_t *)tally_arena_add_shard(state->first_total, count, cells));
}

static int64_t *find_shard(struct tally_module_state *state, uintptr_t user) {
  struct tally_entry key = {.kind = TALLY_ENTRY_SHARD, .owner = state, .number = user};
  struct shard *shard = user ? tally_index_get(&key, sizeof *shard, make_shard, state) : NULL;
  return shard ? shard->cells : NULL;
}

int64_t *tally_shard_of_thread(struct tally_module_state *state) {
  return find_shard(state, (uintptr_t)tally_thread());
}

static int64_t **recent_shards(struct tally_module_state *state) {
  if (!TALLY_ACQUIRE(state->recent_shards)) {
    tally_lock(TALLY_LOCK_STATE);
    if (!state->recent_shards)
      TALLY_PUBLISH(state->recent_shards,
                    tally_allocate(sizeof(void *) << TALLY_RECENT_SHARD_BITS));
    tally_unlock(TALLY_LOCK_STATE);
  }
  return state->recent_shards;
}

int64_t *tally_shard_for_library(struct tally_module_state *state, struct tally_module *module) {
  uintptr_t pointer = tally_os_thread_pointer();
  intptr_t distance = TALLY_LOAD(module->shard_distance);
  if (distance < 0) {
    int64_t *cells = tally_shard_of_thread(state);
    TALLY_STORE(module->recent_shards, NULL);
    return *(int64_t **)(pointer + (uintptr_t)distance) = cells;
  }
  /* The code cannot tell a new thread from an ended one that had the same pointer, so this shard
   * belongs to the pointer for good. */
  int64_t *cells = find_shard(state, pointer), **recent = recent_shards(state);
  if (cells && recent) {
    TALLY_STORE(cells[TALLY_SHARD_OWNER], (int64_t)pointer);
    TALLY_PUBLISH(recent[tally_hash_of(pointer, TALLY_RECENT_SHARD_BITS)], cells);
    TALLY_PUBLISH(module->recent_shards, recent);
  }
  return cells;
}
