#include "records/action.h"

#include "records/counter.h"
#include "records/event.h"
#include "records/gauge.h"
#include "records/group.h"
#include "records/pulse.h"
#include "scopes/named.h"

static void *make_tick(struct tally_label *label, uint32_t split) {
  (void)split;
  return tally_group_named(label);
}

/* The reader works out the samples of 0, so an idle pulse costs no write, and one that appears late
 * has its earlier ticks. */
static void tick(struct tally_label *label) {
  struct tally_group *group = tally_label_facet(label, TALLY_FACET_TICK, make_tick, 0);
  struct tally_thread *thread = tally_thread();
  if (!group || !thread)
    return;
  TALLY_ADD(*group->ticks, 1);
  tally_pulse_thread_ticks(thread);
  for (struct tally_member *member = TALLY_ACQUIRE(group->members); member; member = member->next) {
    if (member->facet == KIND_GAUGE)
      tally_gauge_sample(member->record);
    else
      tally_pulse_sample(member->record, thread);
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
    tick(label);
    break;
  case TALLY_OP_EVENT_INT:
  case TALLY_OP_EVENT_UINT:
  case TALLY_OP_EVENT_DOUBLE:
    tally_event_record(label, op, (uint64_t)value, sp);
    break;
  case TALLY_OP_BEGIN:
    tally_named_begin(label, sp);
    break;
  case TALLY_OP_END:
    tally_named_end(label, sp);
    break;
  case TALLY_OP_STATIC:
  case TALLY_OP_TIMER:
  case TALLY_OP_CONTEXT_TEXT:
  case TALLY_OP_CONTEXT_INT:
  case TALLY_OP_SWITCH:
  case TALLY_OP_ON:
  case TALLY_OP_OFF:
    break;
  }
}
