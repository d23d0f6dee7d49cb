/* What instrumented code calls, but for scopes; see tally_abi.h. */
#include "core/process.h"
#include "entry/entry.h"
#include "modules/keyed.h"
#include "records/action.h"
#include "records/cells.h"
#include "records/gauge.h"
#include "scopes/stack.h"

TALLY_EXPORT void __tally_register(struct tally_module *module) {
  if (!tally_ready_module(module) && tally_ready() &&
      module->table->abi_version != TALLY_ABI_VERSION && tally_note(TALLY_NOTE_OTHER_ABI) == 1)
    tally_warn("code that was built for another ABI version of Tally is not counted; rebuild it",
               NULL, 0);
}

TALLY_EXPORT void __tally_unregister(struct tally_module *module) {
  if (tally_ready())
    tally_module_unload(module);
}

TALLY_EXPORT void __tally_attach(struct tally_module *module, struct tally_shard *shard) {
  struct tally_module_state *state = tally_ready_module(module);
  if (!state)
    return;
  shard->cells = (int64_t *)tally_module_shard(state);
  TALLY_SIGNAL_FENCE();
  shard->attached = 1;
}

static __attribute__((noinline)) void find_and_act(struct tally_module *module, uint32_t probe,
                                                   int64_t value, int64_t key, uintptr_t sp) {
  struct tally_module_state *state = tally_ready_module(module);
  if (!state)
    return;
  const struct tally_probe *about = tally_module_probe(state, probe);
  struct tally_label *label = tally_keyed_label(state, probe, key, sp);
  if (label && about->key != TALLY_KEY_NONE && about->op == TALLY_OP_GAUGE)
    tally_gauge_declare(label, about->capacity);
  tally_act(about->op, label, value, state->table->buckets, sp);
}

TALLY_EXPORT void __tally_apply(struct tally_module *module, uint32_t probe, int64_t value,
                                int64_t key) {
  struct tally_module_state *state =
      TALLY_ACQUIRE(tally_started) ? TALLY_ACQUIRE(module->state) : NULL;
  struct tally_label *label = state ? TALLY_ACQUIRE(state->probes[probe].label) : NULL;
  const struct tally_probe *about = label ? tally_module_probe(state, probe) : NULL;
  if (about && about->key == TALLY_KEY_NONE)
    tally_act(about->op, label, value, state->table->buckets, TALLY_CALLER_SP());
  else
    find_and_act(module, probe, value, key, TALLY_CALLER_SP());
}

TALLY_EXPORT void __tally_sample(int64_t *hist_cells, uint32_t buckets, int64_t value) {
  tally_cells_sample((uint64_t *)hist_cells, buckets, value);
}
