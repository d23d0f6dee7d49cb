#include "scopes/stack.h"

#include "common/bytes.h"
#include "core/heap.h"
#include "core/lock.h"
#include "core/process.h"
#include "os/os.h"
#include "scopes/clock.h"

enum { FIRST_FRAMES = 64 };

static struct {
  struct tally_stack *newest;
  uint64_t count;
  /* One thread key serves all copies. Its destructor is that of the copy that made it. */
  void (*watcher)(void *);
  int key;
  uint32_t watch; /* rises with each new key */
} *stacks;

static void (*own_watcher)(void *);

void tally_stack_attach(struct tally_shared *shared, void (*at_thread_end)(void *)) {
  stacks = tally_shared_take(shared, sizeof *stacks);
  own_watcher = at_thread_end;
}

void tally_stack_start_watching(void) {
  tally_lock(TALLY_LOCK_STATE);
  if (!stacks->watcher && own_watcher) {
    stacks->key = tally_os_create_thread_key(own_watcher);
    TALLY_STORE(stacks->watcher, own_watcher);
    TALLY_ADD(stacks->watch, 1);
  }
  tally_unlock(TALLY_LOCK_STATE);
}

/* Takes no lock, as it may run on a way out on which the program forbids system calls. */
void tally_stack_stop_watching(void) {
  if (TALLY_LOAD(stacks->watcher) == TALLY_EXCHANGE(own_watcher, NULL)) {
    int key = TALLY_EXCHANGE(stacks->key, -1);
    tally_lock_await_holder(TALLY_LOCK_STATE);
    if (key >= 0)
      tally_os_delete_thread_key(key);
    TALLY_STORE(stacks->watcher, NULL);
    TALLY_ADD(stacks->watch, 1);
  }
}

static void watch_thread(struct tally_stack *stack) {
  tally_lock(TALLY_LOCK_STATE);
  tally_stack_start_watching();
  stack->watch = TALLY_LOAD(stacks->watch);
  int key = TALLY_LOAD(stacks->key);
  if (key >= 0)
    tally_os_watch_thread(key);
  tally_unlock(TALLY_LOCK_STATE);
}

static void empty(struct tally_stack *stack) {
  stack->top = stack->bottom;
  stack->top->context = NULL;
  TALLY_STORE(stack->node, &stack->root);
  stack->unstored = stack->busy = 0;
}

static struct tally_stack *make_stack(struct tally_thread *thread) {
  struct tally_stack *stack = tally_allocate(sizeof *stack);
  if (!stack || !(stack->bottom = tally_allocate(FIRST_FRAMES * sizeof *stack->bottom)))
    return NULL;
  stack->last = stack->bottom + FIRST_FRAMES - 1;
  stack->serial = ++stacks->count << TALLY_SERIAL_BITS;
  stack->root.entry.number = (uintptr_t)stack;
  stack->root.cells = stack->root_cells;
  stack->thread = thread;
  stack->life = thread->life;
  /* The bottom frame is a sentinel: no token closes it, and no stack pointer is above it. */
  stack->bottom->token = TALLY_TOKEN_EXPLICIT;
  stack->bottom->sp = UINTPTR_MAX;
  stack->bottom->node = &stack->root;
  empty(stack);
  stack->older = stacks->newest;
  TALLY_PUBLISH(stacks->newest, stack);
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

/* Ends what an ended thread left open, without the time since it last opened or closed a timer. */
static void stop(struct tally_stack *stack) {
  if (stack->node != &stack->root && TALLY_LOAD(stack->node->cells[TALLY_TIMER_TICKS]) % 2)
    tally_note(TALLY_NOTE_ENDED_IN_TIMER);
  tally_interval_end(stack->node->cells, stack->since);
  empty(stack);
}

void tally_stack_stop_abandoned(void) {
  for (struct tally_stack *stack = stacks->newest; stack; stack = stack->older) {
    const struct tally_thread *thread = stack->thread;
    if (TALLY_LOAD(stack->node) != &stack->root &&
        (stack->life != thread->life ||
         (thread->id && tally_os_thread_is_gone(tally_process_id(), thread->id))))
      stop(stack);
  }
}

static struct tally_stack *find_own(void) {
  struct tally_thread *thread = tally_thread();
  if (!thread || thread->stack)
    return thread ? thread->stack : NULL;
  tally_lock(TALLY_LOCK_STATE);
  thread->stack = get_stack(&thread->reusable_stack, thread);
  for (struct tally_stack *stack = thread->stack; stack; stack = stack->interrupting) {
    if (stack->life != thread->life)
      stop(stack);
    stack->life = thread->life;
    stack->watch = 0;
  }
  tally_unlock(TALLY_LOCK_STATE);
  return thread->stack;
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
      tally_interval_end(inner->node->cells, tally_stack_now(inner));
    empty(inner);
  }
  if (stack->timing)
    tally_stack_switch(stack, stack->top->node, tally_stack_now(stack));
}

struct tally_stack *tally_stack_take(uintptr_t sp) {
  struct tally_stack *stack = find_own();
  if (stack && stack->watch != TALLY_LOAD(stacks->watch))
    watch_thread(stack);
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

uint64_t tally_stack_now(struct tally_stack *stack) {
  uint64_t now = tally_clock_ticks();
  tally_clock_refine(now);
  return now > stack->since ? now : stack->since;
}

uint64_t tally_stack_pause(struct tally_stack *stack) {
  if (stack->timing)
    tally_interval_end(stack->node->cells, stack->since = tally_stack_now(stack));
  return tally_log_is_on() ? tally_log_time() : 0;
}

void tally_stack_resume(struct tally_stack *stack, struct tally_node *node, uint64_t paused_at) {
  if (tally_log_is_on())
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

/* The forking thread's timers run on in the child, whose share of them is time and no calls. */
void tally_stack_after_fork(void) {
  struct tally_thread *thread = tally_thread_if_any();
  struct tally_stack *stack = thread ? thread->stack : NULL;
  if (!stack || !stack->timing)
    return;
  tally_interval_start(stack->node->cells, stack->since = tally_stack_now(stack));
  uint64_t now_ns = tally_log_is_on() ? tally_log_time() : 0;
  stack->taken_ns = 0;
  for (struct tally_frame *frame = stack->top; frame > stack->bottom; frame--) {
    frame->resumed = true;
    frame->start_ns = now_ns;
    frame->outer_taken_ns = 0;
  }
}
