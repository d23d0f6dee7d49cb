#include "records/pulse.h"

#include "core/arena.h"
#include "core/heap.h"
#include "core/process.h"
#include "records/cells.h"
#include "records/group.h"

struct tally_pulse {
  uint64_t *cells;
  uint32_t split;
};

/* What a thread has added in its current tick. Only its signal handlers share it. */
struct pending {
  struct tally_entry entry; /* `owner` is the pulse and `number` the thread */
  uint64_t era; /* the thread's life and the number of discards, when `amount` was added */
  int64_t amount;
};

static uint32_t *discards;

void tally_pulse_attach(struct tally_shared *shared) {
  discards = tally_shared_take(shared, sizeof *discards);
}

void tally_pulse_discard_pending(void) { TALLY_ADD(*discards, 1); }

static void *make_pulse(struct tally_label *label, uint32_t split) {
  struct tally_group *group = tally_group_above(label);
  struct tally_record_block record = {.block.kind = TALLY_BLOCK_PULSE,
                                      .label = label->id,
                                      .parent = tally_group_id(group),
                                      .number = split};
  struct tally_pulse *pulse = tally_allocate(sizeof *pulse);
  if (!pulse || !(pulse->cells = tally_arena_record_cells(record, NULL)))
    return NULL;
  pulse->split = split;
  tally_group_enrol(group, TALLY_FACET_PULSE, pulse);
  return pulse;
}

void tally_pulse_declare(struct tally_label *label, uint32_t split) {
  tally_label_facet(label, TALLY_FACET_PULSE, make_pulse, split);
}

/* What the thread has added in this tick. A reset, a fork or the thread's end clears it. */
static struct pending *pending_of(struct tally_pulse *pulse, struct tally_thread *thread) {
  struct tally_entry key = {
      .kind = TALLY_ENTRY_PENDING, .owner = pulse, .number = (uintptr_t)thread};
  struct pending *pending = tally_index_get(&key, sizeof *pending, NULL, NULL);
  uint64_t era = (uint64_t)thread->life << 32 | TALLY_LOAD(*discards);
  if (pending && pending->era != era) {
    TALLY_STORE(pending->amount, 0);
    pending->era = era;
  }
  return pending;
}

void tally_pulse_add(struct tally_label *label, uint32_t split, int64_t delta) {
  struct tally_pulse *pulse = tally_label_facet(label, TALLY_FACET_PULSE, make_pulse, split);
  struct tally_thread *thread = tally_thread();
  struct pending *pending = pulse && thread ? pending_of(pulse, thread) : NULL;
  if (!pending)
    return;
  TALLY_ADD(pending->amount, delta);
  if (!thread->has_pulsed && !thread->has_ticked)
    tally_note(TALLY_NOTE_NO_TICKS);
  thread->has_pulsed = true;
}

/* A thread's first tick withdraws the `no-ticks` note that its first pulse made. */
void tally_pulse_thread_ticks(struct tally_thread *thread) {
  if (thread->has_pulsed && !thread->has_ticked)
    tally_note_add(TALLY_NOTE_NO_TICKS, -1);
  thread->has_ticked = true;
}

void tally_pulse_sample(struct tally_pulse *pulse, struct tally_thread *thread) {
  struct pending *pending = pending_of(pulse, thread);
  if (pending && TALLY_LOAD(pending->amount))
    tally_cells_sample(pulse->cells, pulse->split, TALLY_EXCHANGE(pending->amount, 0));
}
