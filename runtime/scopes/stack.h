/* A thread's open timers and contexts.
 *
 * Time goes to one node at a time, the innermost timer's, so opening and closing each read the
 * clock once and totals are left to the reader. A frame is either a scope, which is tied to a
 * frame of the machine's stack, or explicit, which lasts until it is closed by name. */
#ifndef TALLY_SCOPES_STACK_H
#define TALLY_SCOPES_STACK_H

#include "common/atomics.h"
#include "core/thread.h"
#include "os/thread_pointer.h"
#include "scopes/context.h"
#include "scopes/timer.h"

enum {
  TALLY_MAX_FRAMES = 1 << 14,
  TALLY_STEP_CACHE_BITS = 10,
  TALLY_MAX_INTERRUPTIONS = 4,
};

/* A token is a serial number, which tells stacks apart too, above these bits. */
enum {
  TALLY_TOKEN_CONTEXT = 1,
  TALLY_TOKEN_EXPLICIT = 2,
  /* A timer that found the stack full: the rest of the token is the node to go back to. */
  TALLY_TOKEN_FRAMELESS = 4,
  TALLY_TOKEN_STEP = 8,
  TALLY_SERIAL_BITS = 46,
};

/* The caller's stack pointer. Entry points pass it down, so that all measure alike. */
#define TALLY_CALLER_SP() ((uintptr_t)TALLY_OS_SP_ON_ENTRY())

struct tally_frame {
  uint64_t token;
  uintptr_t sp;     /* of the scope; an explicit frame has that of the scope around it */
  const void *site; /* the code that opened the scope */
  struct tally_label *label;
  /* What is innermost while this frame is. */
  struct tally_node *node;
  struct tally_context *context;
  /* For the full log. */
  uint64_t start_ns, outer_taken_ns;
  bool resumed;
  uint32_t repeats; /* explicit only: how often it was opened again directly inside itself */
};

struct tally_cached_step {
  const struct tally_node *from;
  const struct tally_label *label;
  struct tally_node *to;
};

struct tally_stack {
  /* The caller's stack pointer while the runtime works here, else 0. A signal handler that finds it
   * set uses `interrupting` instead. */
  uintptr_t busy;
  struct tally_frame *top, *last, *bottom; /* `bottom` stands for nothing open */
  struct tally_node *node;
  uint64_t since; /* when `node` became the innermost */
  uint64_t serial;
  bool timing; /* the clock has been started */
  bool quick;  /* fast_path.h may be used: the clock is the processor's, and there is no log */

  uint64_t unstored; /* explicit frames that found the stack full */
  uint64_t taken_ns; /* of the innermost logged span: time that is not its own */
  struct tally_log_buffer *log;
  struct tally_thread *thread;
  uint32_t life;  /* the thread's, when this was last used */
  uint32_t watch; /* which of the keys that watch threads it has set */
  struct tally_stack *older;
  struct tally_stack *interrupting;
  _Alignas(TALLY_TOKEN_STEP) struct tally_node root;
  uint64_t root_cells[TALLY_TIMER_CELLS];
  struct tally_cached_step steps[1 << TALLY_STEP_CACHE_BITS];
};

/* `at_thread_end` runs on each thread that has used its stack, as the thread ends. */
void tally_stack_attach(struct tally_shared *shared, void (*at_thread_end)(void *));
/* Called once this copy of the runtime has started, and before it is unloaded. */
void tally_stack_start_watching(void);
void tally_stack_stop_watching(void);

/* Takes the stack that the caller may use, or returns NULL with a note. */
struct tally_stack *tally_stack_take(uintptr_t sp);

static inline void tally_stack_leave(struct tally_stack *stack) {
  TALLY_SIGNAL_FENCE();
  stack->busy = 0;
}

/* The runtime's own slow work goes between these, and is charged to no timer. Pausing returns the
 * log's time, if the log is on. */
uint64_t tally_stack_pause(struct tally_stack *stack);
void tally_stack_resume(struct tally_stack *stack, struct tally_node *node, uint64_t paused_at);

static inline struct tally_cached_step *tally_stack_cached_step(struct tally_stack *stack,
                                                                const struct tally_label *label) {
  uint64_t hash = ((uintptr_t)stack->node + ((uintptr_t)label << 7)) * UINT64_C(0x9e3779b97f4a7c15);
  return &stack->steps[hash >> (64 - TALLY_STEP_CACHE_BITS)];
}

/* These end and start an interval in which a timer is the innermost; see TALLY_TIMER_TICKS. Each
 * does nothing if it is done already, as after a fork or a jump out of a signal handler. */
static inline void tally_interval_end(uint64_t *cells, uint64_t now) {
  uint64_t ticks = TALLY_LOAD(cells[TALLY_TIMER_TICKS]);
  if (__builtin_expect(ticks % 2, 1)) {
    TALLY_STORE(cells[TALLY_TIMER_TICKS], ticks + 2 * now - 1);
    TALLY_STORE(cells[TALLY_TIMER_INTERVALS], TALLY_LOAD(cells[TALLY_TIMER_INTERVALS]) + 1);
  }
}

static inline void tally_interval_start(uint64_t *cells, uint64_t now) {
  uint64_t ticks = TALLY_LOAD(cells[TALLY_TIMER_TICKS]);
  if (__builtin_expect(ticks % 2 == 0, 1)) {
    TALLY_STORE(cells[TALLY_TIMER_SINCE], now);
    TALLY_PUBLISH(cells[TALLY_TIMER_TICKS], ticks + 1 - 2 * now);
  }
}

static inline void tally_stack_switch(struct tally_stack *stack, struct tally_node *node,
                                      uint64_t now) {
  tally_interval_end(stack->node->cells, now);
  TALLY_SIGNAL_FENCE();
  TALLY_STORE(stack->node, node);
  stack->since = now;
  TALLY_SIGNAL_FENCE();
  tally_interval_start(node->cells, now);
}

static inline void tally_node_count_call(struct tally_node *node) {
  TALLY_STORE(node->cells[TALLY_TIMER_CALLS], TALLY_LOAD(node->cells[TALLY_TIMER_CALLS]) + 1);
}

/* The open scope that this code opened in this frame of the machine's stack, or NULL. Only a
 * longjmp leads to opening it twice. */
static inline struct tally_frame *tally_frame_at_site(struct tally_frame *top, uintptr_t sp,
                                                      const void *site) {
  for (; top->sp == sp; top--)
    if (top->site == site)
      return top;
  return NULL;
}

/* Reads the clock, which never runs backwards for one stack. */
uint64_t tally_stack_now(struct tally_stack *stack);

/* Makes room for one more frame, if the limit allows. */
bool tally_stack_has_room(struct tally_stack *stack);

/* Stops the timers of threads that ended unwatched, which would else run on until the dump. Needs
 * TALLY_LOCK_STATE. */
void tally_stack_stop_abandoned(void);
void tally_stack_after_fork(void);

#endif
