#include "records/action.h"

#include "records/cells.h"
#include "records/counter.h"
#include "records/event.h"
#include "records/frame.h"
#include "records/gauge.h"
#include "records/group.h"
#include "records/keyed.h"
#include "records/pulse.h"

void tally_act_open(struct tally_label *label, const char *value, uintptr_t sp) {
  struct tally_stack *stack = label ? tally_stack_enter(sp) : NULL;
  if (stack) {
    tally_frame_open(stack, &(struct tally_opening){.label = label, .value = value});
    tally_stack_leave(stack);
  }
}

void tally_act_close(const struct tally_label *label, uint64_t kind, uintptr_t sp) {
  struct tally_stack *stack = label ? tally_stack_enter(sp) : NULL;
  if (stack) {
    tally_frame_close_named(stack, label, kind);
    tally_stack_leave(stack);
  }
}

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
    tally_act_open(label, NULL, sp);
    break;
  case TALLY_OP_END:
    tally_act_close(label, 0, sp);
    break;
  case TALLY_OP_STATIC:
  case TALLY_OP_TIMER:
  case TALLY_OP_CONTEXT_TEXT:
  case TALLY_OP_CONTEXT_INT:
    break;
  }
}

TALLY_EXPORT void __tally_apply(struct tally_module *module, uint32_t probe, int64_t value,
                                int64_t key) {
  struct tally_module_state *state = tally_module_state(module);
  if (!state)
    return;
  const struct tally_probe *about = tally_module_probe(state, probe);
  struct tally_label *label = tally_keyed_label(state, probe, key, TALLY_CALLER_SP());
  if (label && about->key != TALLY_KEY_NONE && about->op == TALLY_OP_GAUGE)
    tally_gauge_declare(label, about->capacity);
  tally_act(about->op, label, value, state->table->buckets, TALLY_CALLER_SP());
}

TALLY_EXPORT void __tally_sample(int64_t *hist_cells, uint32_t buckets, int64_t value) {
  tally_cells_sample((uint64_t *)hist_cells, buckets, value);
}
