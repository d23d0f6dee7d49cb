#include "records/stack.h"

#include "records/frame.h"

#include <errno.h>

enum { FIRST_FRAMES = 64 };

TALLY_THREAD_LOCAL struct tally_stack *tally_own_stack;

/* Its destructor closes what a thread leaves open, which would else run on until the dump. */
static pthread_key_t watch;
static enum { UNWATCHED, WATCHED, UNWATCHABLE } watching;

static void thread_ends(void *unused) {
  (void)unused;
  tally_stack_close_own();
}

void tally_stack_stop_watching_threads(void) {
  tally_lock(TALLY_LOCK_STATE);
  if (watching == WATCHED)
    pthread_key_delete(watch);
  watching = UNWATCHABLE;
  tally_unlock(TALLY_LOCK_STATE);
}

static void empty(struct tally_stack *stack) {
  stack->top = stack->bottom;
  stack->top->context = NULL;
  stack->node = &stack->root;
  stack->unstored = stack->busy = 0;
}

static struct tally_stack *make_stack(struct tally_thread *thread) {
  struct tally_stack *stack = tally_allocate(sizeof *stack);
  if (!stack || !(stack->bottom = tally_allocate(FIRST_FRAMES * sizeof *stack->bottom)))
    return NULL;
  stack->last = stack->bottom + FIRST_FRAMES - 1;
  stack->serial = ++tally_process->stack_count << TALLY_SERIAL_BITS;
  stack->root.entry.number = (uintptr_t)stack;
  stack->root.cells = stack->root_cells;
  stack->thread = thread;
  stack->life = thread->life;
  /* No token closes it, and no stack pointer is above it. */
  stack->bottom->token = TALLY_TOKEN_EXPLICIT;
  stack->bottom->sp = UINTPTR_MAX;
  stack->bottom->node = &stack->root;
  empty(stack);
  return stack;
}

static struct tally_stack *get_stack(struct tally_stack **place, struct tally_thread *thread) {
  if (!*place) {
    tally_lock(TALLY_LOCK_STATE);
    if (!*place)
      *place = make_stack(thread);
    tally_unlock(TALLY_LOCK_STATE);
  }
  return *place;
}

/* An earlier thread may have left frames: in a parent process, or after its last destructor. */
static void take_over(struct tally_stack *stack) {
  for (; stack; stack = stack->interrupting) {
    tally_stretch_end(stack->node->cells, stack->since);
    empty(stack);
    stack->life = stack->thread->life;
  }
}

static struct tally_stack *find_own(void) {
  struct tally_thread *thread = tally_thread();
  if (!thread)
    return NULL;
  tally_lock(TALLY_LOCK_STATE);
  struct tally_stack *stack = get_stack(&thread->stack, thread);
  if (stack && stack->life != thread->life)
    take_over(stack);
  if (watching == UNWATCHED)
    watching = pthread_key_create(&watch, thread_ends) == 0 ? WATCHED : UNWATCHABLE;
  bool watched = watching == WATCHED;
  tally_own_stack = stack;
  tally_unlock(TALLY_LOCK_STATE);
  int saved = errno;
  if (watched)
    pthread_setspecific(watch, stack);
  errno = saved;
  return stack;
}

/* A signal handler runs below the work that it interrupts, or on a stack of its own. Anything else
 * that finds a stack busy has got there by a jump out of a handler. */
static bool interrupts(const struct tally_stack *stack, uintptr_t sp) {
  return stack->busy && (sp < stack->busy || tally_os_signal_stack_excludes(stack->busy));
}

/* Ends what the handler that jumped had open, and finishes the interrupted switch. */
static void recover(struct tally_stack *stack) {
  for (struct tally_stack *inner = stack->interrupting; inner; inner = inner->interrupting) {
    if (inner->timing)
      tally_stretch_end(inner->node->cells, tally_stack_now(inner));
    empty(inner);
  }
  if (stack->timing)
    tally_stack_switch(stack, stack->top->node, tally_stack_now(stack));
}

struct tally_stack *tally_stack_take(uintptr_t sp) {
  struct tally_stack *stack = tally_own_stack ? tally_own_stack : find_own();
  for (int depth = 0; stack && interrupts(stack, sp); depth++) {
    if (depth == TALLY_MAX_INTERRUPTIONS) {
      tally_note(TALLY_NOTE_NESTED_SIGNALS);
      return NULL;
    }
    struct tally_context *context = stack->top->context;
    if ((stack = get_stack(&stack->interrupting, stack->thread)))
      stack->bottom->context = context;
  }
  if (!stack)
    return NULL;
  bool abandoned = stack->busy;
  stack->busy = sp;
  TALLY_SIGNAL_FENCE();
  if (abandoned)
    recover(stack);
  return stack;
}

struct tally_stack *tally_stack_enter(uintptr_t sp) {
  struct tally_stack *stack = tally_stack_take(sp);
  if (stack && stack->top->sp < sp)
    tally_frame_close_deeper(stack, sp);
  return stack;
}

uint64_t tally_stack_now(struct tally_stack *stack) {
  uint64_t now = tally_clock_ticks();
  tally_clock_refine(now);
  return now > stack->since ? now : stack->since;
}

uint64_t tally_stack_pause(struct tally_stack *stack) {
  if (stack->timing)
    tally_stretch_end(stack->node->cells, stack->since = tally_stack_now(stack));
  return tally_process->log.on ? tally_log_time() : 0;
}

void tally_stack_resume(struct tally_stack *stack, struct tally_node *node, uint64_t paused_at) {
  if (tally_process->log.on)
    stack->taken_ns += tally_log_time() - paused_at;
  if (stack->timing)
    tally_stack_switch(stack, node, tally_stack_now(stack));
}

bool tally_stack_has_room(struct tally_stack *stack) {
  size_t count = (size_t)(stack->last - stack->bottom) + 1;
  if (stack->top < stack->last || count == TALLY_MAX_FRAMES)
    return stack->top < stack->last;
  tally_lock(TALLY_LOCK_STATE);
  struct tally_frame *frames = tally_allocate(4 * count * sizeof *frames);
  if (frames) {
    tally_bytes_copy(frames, stack->bottom, count * sizeof *frames);
    stack->bottom = frames;
    stack->top = frames + count - 1;
    stack->last = frames + 4 * count - 1;
  }
  tally_unlock(TALLY_LOCK_STATE);
  return frames;
}

void tally_stack_close_own(void) {
  struct tally_thread *thread = tally_thread_if_any();
  struct tally_stack *stack =
      tally_own_stack || (thread && thread->stack) ? tally_stack_take(TALLY_CALLER_SP()) : NULL;
  if (stack) {
    tally_frame_close_above(stack, stack->bottom);
    tally_stack_leave(stack);
  }
}

/* The forking thread's timers run on in the child, whose share of them is time and no calls. */
void tally_stack_after_fork(void) {
  struct tally_thread *thread = tally_thread_if_any();
  struct tally_stack *stack = thread ? thread->stack : NULL;
  if (!stack || stack->life != thread->life || !stack->timing)
    return;
  tally_stretch_start(stack->node->cells, stack->since = tally_stack_now(stack));
  uint64_t now_ns = tally_process->log.on ? tally_log_time() : 0;
  stack->taken_ns = 0;
  for (struct tally_frame *frame = stack->top; frame > stack->bottom; frame--) {
    frame->resumed = true;
    frame->start_ns = now_ns;
    frame->outer_taken_ns = 0;
  }
}
