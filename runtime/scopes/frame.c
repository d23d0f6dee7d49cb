#include "scopes/frame.h"

#include "core/arena.h"
#include "core/process.h"
#include "log/event_filter.h"
#include "os/os.h"
#include "scopes/clock.h"
#include "scopes/fast_path.h"

enum { KIND_BITS = TALLY_TOKEN_STEP - 1 };

static void start_timing(struct tally_stack *stack) {
  tally_clock_start();
  stack->timing = true;
  if (TALLY_LOAD(tally_arena_header()->cost) == 0)
    tally_fast_path_calibrate(stack);
  stack->quick = tally_clock_is_cpu() && !tally_log_is_on();
}

static void switch_to(struct tally_stack *stack, struct tally_node *node) {
  if (node != stack->node)
    tally_stack_switch(stack, node, tally_stack_now(stack));
}

/* Makes the timer the innermost. Returns false if there is no memory for it. */
static bool enter_timer(struct tally_stack *stack, struct tally_label *label, bool resumed) {
  if (!stack->timing)
    start_timing(stack);
  struct tally_cached_step *step = tally_stack_cached_step(stack, label);
  struct tally_node *node = step->to;
  if (step->from != stack->node || step->label != label) {
    uint64_t paused_at = tally_stack_pause(stack);
    if (!(node = tally_timer_step(stack->node, label))) {
      tally_stack_resume(stack, stack->node, paused_at);
      return false;
    }
    step->from = NULL;
    TALLY_SIGNAL_FENCE();
    step->label = label;
    step->to = node;
    TALLY_SIGNAL_FENCE();
    step->from = stack->node;
    tally_stack_resume(stack, node, paused_at);
  } else {
    tally_stack_switch(stack, node, tally_stack_now(stack));
  }
  if (!resumed)
    tally_node_count_call(node);
  return true;
}

static void push(struct tally_stack *stack, const struct tally_opening *opening, uint64_t token) {
  struct tally_frame *outer = stack->top, *frame = outer + 1;
  struct tally_context *context = outer->context;
  if (opening->value)
    context = tally_context_inside(context, opening->label, opening->value);
  else if (!enter_timer(stack, opening->label, opening->resumed))
    return;
  *frame = (struct tally_frame){.token = token,
                                .sp = opening->sp ? opening->sp : outer->sp,
                                .site = opening->site,
                                .label = opening->label,
                                .node = stack->node,
                                .context = context,
                                .resumed = opening->resumed};
  if (!opening->value && tally_log_is_on()) {
    frame->start_ns = tally_log_time();
    frame->outer_taken_ns = stack->taken_ns;
    stack->taken_ns = 0;
  }
  TALLY_SIGNAL_FENCE();
  stack->top = frame;
}

/* With the stack full, a scope's timer stays exact, as its token holds all that its end needs. */
static uint64_t open_unstored(struct tally_stack *stack, const struct tally_opening *opening) {
  struct tally_node *outer = stack->node;
  bool timed = !opening->value && enter_timer(stack, opening->label, opening->resumed);
  if (timed && tally_log_is_on())
    tally_log_drop_line();
  if (timed && opening->sp)
    return (uintptr_t)outer | TALLY_TOKEN_FRAMELESS;
  tally_note(TALLY_NOTE_TOO_DEEP);
  switch_to(stack, outer);
  stack->unstored += !opening->sp;
  return 0;
}

uint64_t tally_frame_open(struct tally_stack *stack, const struct tally_opening *opening) {
  uint64_t kind =
      (opening->value ? TALLY_TOKEN_CONTEXT : 0) | (opening->sp ? 0 : TALLY_TOKEN_EXPLICIT);
  struct tally_frame *top = stack->top;
  if (opening->sp) {
    const struct tally_frame *left = tally_frame_at_site(top, opening->sp, opening->site);
    if (left)
      tally_frame_close_above(stack, left - 1);
  } else if (kind == TALLY_TOKEN_EXPLICIT && (top->token & KIND_BITS) == kind &&
             top->label == opening->label && top->repeats < UINT32_MAX && !stack->unstored &&
             !tally_log_is_on()) {
    top->repeats++;
    tally_node_count_call(top->node);
    return 0;
  }
  if (!tally_stack_has_room(stack))
    return open_unstored(stack, opening);
  uint64_t token = (stack->serial += TALLY_TOKEN_STEP) | kind;
  push(stack, opening, token);
  return token;
}

static void log_span(struct tally_stack *stack, const struct tally_frame *frame, uint64_t now_ns) {
  uint64_t duration = now_ns - frame->start_ns, taken = stack->taken_ns;
  struct tally_out line;
  stack->taken_ns = frame->outer_taken_ns + duration;
  if (!(tally_event_filter_verdict(frame->label, stack->thread) & TALLY_VERDICT_KEEP) ||
      !tally_log_start_line(&stack->log, 0, &line))
    return;
  tally_out_field(&line, "span\t", tally_node_path(frame->node)->definition.record->id);
  tally_out_field(&line, "\t", duration > taken ? duration - taken : 0);
  tally_out_field(&line, "\t", frame->start_ns);
  tally_out_field(&line, "\t", stack->thread->id);
  tally_out_field(&line, "\t", tally_context_id(frame->context));
  tally_out_field(&line, "\t", duration);
  if (frame->resumed)
    tally_out_text(&line, "\tresumed=1");
  tally_log_end_line(stack->log, &line);
}

void tally_frame_close_above(struct tally_stack *stack, const struct tally_frame *kept) {
  if (stack->top > kept)
    stack->unstored = 0;
  if (!tally_log_is_on()) {
    stack->top = (struct tally_frame *)kept;
    switch_to(stack, kept->node);
    return;
  }
  uint64_t paused_at = tally_stack_pause(stack);
  while (stack->top > kept) {
    const struct tally_frame *frame = stack->top--;
    if (!(frame->token & TALLY_TOKEN_CONTEXT))
      log_span(stack, frame, paused_at);
  }
  tally_stack_resume(stack, kept->node, paused_at);
}

/* Opens a frame again under new parents. It keeps its token. */
static void reopen(struct tally_stack *stack, struct tally_frame frame) {
  bool is_explicit = frame.token & TALLY_TOKEN_EXPLICIT;
  struct tally_opening opening = {frame.label, NULL, is_explicit ? 0 : frame.sp, frame.site, true};
  if (frame.token & TALLY_TOKEN_CONTEXT)
    opening.value = frame.context ? frame.context->entry.text : "";
  push(stack, &opening, frame.token);
  if (is_explicit && stack->top->token == frame.token)
    stack->top->repeats = frame.repeats;
}

/* Closes one call of `frame`. Of the frames inside it, those that differ from it in `kind_bits` go
 * on. Returns how many others it closed. */
static uint64_t close_one(struct tally_stack *stack, struct tally_frame *frame,
                          uint64_t kind_bits) {
  const struct tally_frame *top = stack->top;
  uint64_t token = frame->token, closed = 0;
  bool repeated = (token & TALLY_TOKEN_EXPLICIT) && frame->repeats > 0;
  if (repeated)
    frame->repeats--;
  tally_frame_close_above(stack, repeated ? frame : frame - 1);
  while (++frame <= top) {
    if ((frame->token ^ token) & kind_bits)
      reopen(stack, *frame);
    else
      closed++;
  }
  return closed;
}

static bool return_to_node(struct tally_stack *stack, uint64_t token) {
  struct tally_node *node = (struct tally_node *)(uintptr_t)(token - TALLY_TOKEN_FRAMELESS);
  bool own = node->entry.number == (uintptr_t)stack && stack->top == stack->last;
  if (own)
    switch_to(stack, node);
  return own;
}

void tally_frame_close_scope(struct tally_stack *stack, uint64_t token) {
  struct tally_frame *frame = stack->top;
  while (frame > stack->bottom && frame->token > token && !(token & TALLY_TOKEN_FRAMELESS))
    frame--;
  if (frame > stack->bottom && frame->token == token)
    close_one(stack, frame, TALLY_TOKEN_EXPLICIT);
  else if (!(token & TALLY_TOKEN_FRAMELESS) || !return_to_node(stack, token))
    tally_note(TALLY_NOTE_CUT_SHORT);
}

void tally_frame_close_named(struct tally_stack *stack, const struct tally_label *label,
                             uint64_t kind) {
  if (stack->unstored) {
    stack->unstored--;
    return;
  }
  struct tally_frame *frame = stack->top;
  while (frame > stack->bottom &&
         (frame->label != label || (frame->token & KIND_BITS) != (kind | TALLY_TOKEN_EXPLICIT)))
    frame--;
  if (frame == stack->bottom) {
    tally_note(kind ? TALLY_NOTE_UNMATCHED_POP : TALLY_NOTE_UNMATCHED_END);
    return;
  }
  for (uint64_t closed = close_one(stack, frame, KIND_BITS); closed > 0; closed--)
    tally_note(TALLY_NOTE_LEFT_OPEN);
}

struct tally_stack *tally_stack_enter(uintptr_t sp) {
  struct tally_stack *stack = tally_stack_take(sp);
  if (!stack || stack->top->sp >= sp)
    return stack;
  const struct tally_frame *kept = stack->top;
  bool on_signal_stack = tally_os_signal_stack_excludes(0);
  while (kept->sp < sp && !(on_signal_stack && tally_os_signal_stack_excludes(kept->sp)))
    kept--;
  if (kept < stack->top)
    tally_frame_close_above(stack, kept);
  return stack;
}

void tally_frame_close_own(void *unused) {
  (void)unused;
  const struct tally_thread *thread = tally_thread_if_any();
  struct tally_stack *stack = thread && thread->stack ? tally_stack_take(TALLY_CALLER_SP()) : NULL;
  if (stack) {
    tally_frame_close_above(stack, stack->bottom);
    tally_stack_leave(stack);
  }
}

uint64_t tally_frame_level(const struct tally_stack *stack) {
  if (stack->node != stack->top->node)
    return (uintptr_t)stack->node | TALLY_TOKEN_FRAMELESS;
  return stack->serial;
}

void tally_frame_close_since(struct tally_stack *stack, uint64_t level) {
  if (level & TALLY_TOKEN_FRAMELESS) {
    return_to_node(stack, level);
  } else if ((level ^ stack->serial) >> TALLY_SERIAL_BITS == 0) {
    const struct tally_frame *kept = stack->top;
    while (kept->token >= level + TALLY_TOKEN_STEP)
      kept--;
    tally_frame_close_above(stack, kept);
  }
}
