/* What instrumented code calls, but for scopes; see tally_abi.h. */
#include "core/process.h"
#include "entry/entry.h"
#include "modules/key_cache.h"
#include "modules/keyed.h"
#include "modules/shard.h"
#include "modules/switching.h"
#include "os/os.h"
#include "records/action.h"
#include "records/cells.h"
#include "records/counter.h"
#include "records/gauge.h"
#include "scopes/stack.h"

TALLY_EXPORT void __tally_register(struct tally_module *module) {
  struct tally_module_state *state = tally_ready_module(module);
  if (state)
    tally_switching_add(state);
  else if (tally_ready() && !tally_image_knows_abi(module->table) &&
           tally_note(TALLY_NOTE_OTHER_ABI) == 1)
    tally_warn("code that was built for another ABI version of Tally is not counted; rebuild it",
               NULL, 0);
}

TALLY_EXPORT void __tally_unregister(struct tally_module *module) {
  if (tally_ready())
    tally_module_unload(module);
}

/* Asking too early drops nothing, since the fallback cells take the updates. */
static struct tally_module_state *state_for_shard(struct tally_module *module) {
  return TALLY_ACQUIRE(tally_started) || tally_os_libc_is_ready() ? tally_ready_module(module)
                                                                  : NULL;
}

TALLY_EXPORT int64_t *__tally_shard(struct tally_module *module) {
  struct tally_module_state *state = state_for_shard(module);
  int64_t *cells = state ? tally_shard_of_thread(state) : NULL;
  return cells ? cells : module->fallback;
}

TALLY_EXPORT int64_t *__tally_library_shard(struct tally_module *module) {
  struct tally_module_state *state = state_for_shard(module);
  int64_t *cells = state ? tally_shard_for_library(state, module) : NULL;
  return cells ? cells : module->fallback;
}

TALLY_EXPORT int32_t __tally_has_static_tls(const void *dynamic_section) {
  return tally_os_was_loaded_at_start(dynamic_section);
}

TALLY_EXPORT void __tally_attach(struct tally_module *module, struct tally_shard *shard) {
  shard->cells = __tally_shard(module);
  TALLY_SIGNAL_FENCE();
  shard->attached = shard->cells != module->fallback;
}

static __attribute__((noinline)) void find_and_act(struct tally_module *module, uint32_t probe,
                                                   int64_t value, int64_t key, uintptr_t sp) {
  struct tally_module_state *state = tally_ready_module(module);
  if (!state)
    return;
  const struct tally_probe *about = tally_module_probe(state, probe);
  if (about->op == TALLY_OP_ON || about->op == TALLY_OP_OFF) {
    tally_switching_fire(state, probe);
    return;
  }
  struct tally_label *label = tally_keyed_label(state, probe, key, sp);
  if (label && about->key != TALLY_KEY_NONE && about->op == TALLY_OP_GAUGE)
    tally_gauge_declare(label, about->capacity);
  tally_act(about->op, label, value, tally_probe_split(state->table, about), sp);
}

TALLY_EXPORT void __tally_apply(struct tally_module *module, uint32_t probe, int64_t value,
                                int64_t key) {
  struct tally_module_state *state =
      TALLY_ACQUIRE(tally_started) ? TALLY_ACQUIRE(module->state) : NULL;
  struct tally_label *label = state ? TALLY_ACQUIRE(state->probes[probe].label) : NULL;
  const struct tally_probe *about = label ? tally_module_probe(state, probe) : NULL;
  if (about && about->key == TALLY_KEY_NONE)
    tally_act(about->op, label, value, tally_probe_split(state->table, about), TALLY_CALLER_SP());
  else
    find_and_act(module, probe, value, key, TALLY_CALLER_SP());
}

TALLY_EXPORT void __tally_apply_uncached(struct tally_module *module, uint32_t probe, int64_t value,
                                         int64_t key, int64_t *cell) {
  uint64_t *sum = tally_key_cache_find((uint64_t *)cell, (uint64_t)key);
  if (sum) {
    tally_cells_add(sum, value);
    return;
  }
  struct tally_module_state *state = tally_ready_module(module);
  struct tally_label *label =
      state ? tally_keyed_label(state, probe, key, TALLY_CALLER_SP()) : NULL;
  if (!label)
    return;
  tally_counter_add(label, value);
  /* The fallback cells are added to others, which would make nonsense of an address. */
  if (cell != module->fallback + tally_module_probe(state, probe)->slot)
    tally_key_cache_add((uint64_t *)cell, (uint64_t)key, label);
}

TALLY_EXPORT void __tally_sample(int64_t *hist_cells, uint32_t buckets, int64_t value) {
  tally_cells_sample((uint64_t *)hist_cells, buckets, value);
}
