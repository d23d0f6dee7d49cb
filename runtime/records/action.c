#include "records/action.h"

#include "records/cells.h"
#include "records/counter.h"
#include "records/event.h"
#include "records/gauge.h"
#include "records/group.h"
#include "records/keyed.h"
#include "records/pulse.h"
#include "records/scope.h"

void tally_act(enum tally_op op, struct tally_label *label, int64_t value, uint32_t split,
               uintptr_t sp) {
  if (!label)
    return;
  switch (op) {
  case TALLY_OP_COUNT:
  case TALLY_OP_SUM:
    tally_counter_add(label, value);
    break;
  case TALLY_OP_HIST:
    tally_counter_sample(label, split, value);
    break;
  case TALLY_OP_GAUGE:
    tally_gauge_add(label, value);
    break;
  case TALLY_OP_CAPACITY:
    tally_gauge_set_capacity(label, value);
    break;
  case TALLY_OP_PULSE:
    tally_pulse_add(label, split, value);
    break;
  case TALLY_OP_TICK:
    tally_group_tick(label);
    break;
  case TALLY_OP_EVENT_INT:
  case TALLY_OP_EVENT_UINT:
  case TALLY_OP_EVENT_DOUBLE:
    tally_event_record(label, op, (uint64_t)value, sp);
    break;
  case TALLY_OP_BEGIN:
    tally_scope_begin_named(label, sp);
    break;
  case TALLY_OP_END:
    tally_scope_end_named(label, sp);
    break;
  case TALLY_OP_STATIC:
  case TALLY_OP_TIMER:
  case TALLY_OP_CONTEXT_TEXT:
  case TALLY_OP_CONTEXT_INT:
    break;
  }
}

static __attribute__((noinline)) void find_and_act(struct tally_module *module, uint32_t probe,
                                                   int64_t value, int64_t key, uintptr_t sp) {
  struct tally_module_state *state = tally_module_state(module);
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
