#include "records/event.h"

#include "core/arena.h"
#include "core/process.h"
#include "image/totals.h"
#include "log/event_filter.h"
#include "os/os.h"
#include "records/cells.h"
#include "scopes/frame.h"

#include <unistd.h>

struct event {
  struct tally_entry entry; /* `owner` is the label and `number` the context */
  uint64_t *cells;
};

static bool make_event(void *entry, const void *context) {
  struct event *event = entry;
  const struct tally_label *label = event->entry.owner;
  struct tally_record_block record = {
      .block.kind = TALLY_BLOCK_EVENT, .label = label->id, .parent = tally_context_id(context)};
  return (event->cells = tally_arena_record_cells(record, NULL));
}

static void add_real(uint64_t *cells, uint64_t bits) {
  double value = tally_real_of(bits);
  if (__builtin_isnan(value)) {
    tally_note(TALLY_NOTE_NOT_A_NUMBER);
    return;
  }
  tally_cells_widen(&cells[TALLY_EVENT_REAL_MIN],
                    bits & TALLY_SIGN_BIT ? ~bits : bits | TALLY_SIGN_BIT);
  uint64_t *sum = &cells[TALLY_EVENT_REAL_SUM], seen = TALLY_LOAD(*sum);
  while (!TALLY_REPLACE(*sum, seen, tally_bits_of(tally_real_of(seen) + value)))
    ;
}

/* The extremes come first, as a dump has no sum without them. */
static void add_integer(uint64_t *cells, uint64_t bits, bool is_unsigned) {
  if (is_unsigned && bits >= TALLY_SIGN_BIT) {
    tally_cells_widen(&cells[TALLY_EVENT_HIGH_MIN], bits);
    TALLY_ADD(cells[TALLY_EVENT_SUM + TALLY_SUM_CARRY], 1);
  } else {
    tally_cells_widen(&cells[TALLY_EVENT_MIN], bits ^ TALLY_SIGN_BIT);
  }
  tally_cells_add(&cells[TALLY_EVENT_SUM], (int64_t)bits);
}

static void sum_up(struct tally_label *label, struct tally_context *context, enum tally_op op,
                   uint64_t bits) {
  struct tally_entry key = {
      .kind = TALLY_ENTRY_EVENT, .owner = label, .number = (uintptr_t)context};
  struct event *event = tally_index_get(&key, sizeof *event, make_event, context);
  if (!event)
    return;
  if (op == TALLY_OP_EVENT_DOUBLE)
    add_real(event->cells, bits);
  else
    add_integer(event->cells, bits, op == TALLY_OP_EVENT_UINT);
  TALLY_ADD(event->cells[TALLY_EVENT_COUNT], 1);
}

static void write_value(struct tally_out *out, const char *lead, enum tally_op op, uint64_t bits) {
  if (op == TALLY_OP_EVENT_DOUBLE)
    tally_out_real(out, lead, tally_real_of(bits));
  else if (op == TALLY_OP_EVENT_INT)
    tally_out_field(out, lead, (int64_t)bits);
  else
    tally_out_unsigned(out, lead, bits);
}

static void log_event(struct tally_stack *stack, const struct tally_label *label, enum tally_op op,
                      uint64_t bits, uint64_t time) {
  struct tally_out line;
  if (!tally_log_start_line(&stack->log, label->entry.length, &line))
    return;
  tally_out_escaped(&line, "event\t", label->entry.text);
  write_value(&line, "\t", op, bits);
  tally_out_field(&line, "\t", time);
  tally_out_field(&line, "\t", stack->thread->id);
  tally_out_field(&line, "\t", tally_context_id(stack->top->context));
  tally_log_end_line(stack->log, &line);
}

static void echo(const struct tally_label *label, const struct tally_context *context,
                 enum tally_op op, uint64_t bits) {
  char buffer[1024];
  struct tally_out out = tally_out_to_file(buffer, sizeof buffer, STDERR_FILENO);
  uint64_t signal_mask = tally_os_block_signals();
  tally_out_escaped(&out, "tally: ", label->entry.text);
  tally_out_text(&out, " = ");
  if (op == TALLY_OP_EVENT_DOUBLE)
    tally_os_write_decimal(&out, tally_real_of(bits));
  else
    write_value(&out, "", op, bits);
  for (uint32_t depth = 1; context && depth <= context->depth; depth++) {
    const struct tally_context *outer = tally_context_at(context, depth);
    tally_out_escaped(&out, depth == 1 ? " [" : ", ", tally_context_key(outer)->entry.text);
    tally_out_escaped(&out, "=", outer->entry.text);
  }
  tally_out_text(&out, context ? "]\n" : "\n");
  tally_out_flush(&out);
  tally_os_restore_signals(signal_mask);
}

void tally_event_record(struct tally_label *label, enum tally_op op, uint64_t bits, uintptr_t sp) {
  struct tally_thread *thread = tally_thread();
  unsigned verdict = thread ? tally_event_filter_verdict(label, thread) : 0;
  bool kept = verdict & TALLY_VERDICT_KEEP, logged = kept && tally_log_is_on();
  bool echoed = verdict & TALLY_VERDICT_ECHO;
  struct tally_stack *stack = kept || echoed ? tally_stack_enter(sp) : NULL;
  if (!stack)
    return;
  uint64_t paused_at = logged || echoed ? tally_stack_pause(stack) : 0;
  if (kept)
    sum_up(label, stack->top->context, op, bits);
  if (logged)
    log_event(stack, label, op, bits, paused_at);
  if (echoed && tally_stderr_is_safe())
    echo(label, stack->top->context, op, bits);
  if (logged || echoed)
    tally_stack_resume(stack, stack->node, paused_at);
  tally_stack_leave(stack);
}
