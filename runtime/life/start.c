/* The first copy of the runtime creates the process's state, later ones join it, and the last to
 * leave writes the dump. */
#include "life/start.h"

#include "core/arena.h"
#include "core/heap.h"
#include "core/lock.h"
#include "core/process.h"
#include "dump/dump.h"
#include "files/losses.h"
#include "files/target.h"
#include "life/process.h"
#include "log/event_filter.h"
#include "modules/call_stack.h"
#include "modules/current_call.h"
#include "modules/module.h"
#include "modules/switching.h"
#include "records/gauge.h"
#include "records/pulse.h"
#include "scopes/clock.h"
#include "scopes/frame.h"
#include "source_hash.h"

#include <errno.h>

/* Copies share state only if they were built from the same source, and so have the same layout. */
#define STATE_NAME "tally-" TALLY_SOURCE_HASH "@"

/* The linker is asked for this name, which no library exports, so each file gets its own copy. */
const char __tally_runtime = 0;

bool tally_started;
static bool constructed;
static uint64_t early_calls; /* that came before the C library could serve them */
static uint32_t *copies;     /* that have started and not yet left */

/* Hands each module its part of the state at `address`, and returns where the parts end. */
static uintptr_t attach(uintptr_t address) {
  struct tally_shared shared = {address};
  copies = tally_shared_take(&shared, sizeof *copies);
  tally_process_attach(&shared);
  tally_lock_attach(&shared, tally_life_start_unseen_child);
  tally_heap_attach(&shared);
  tally_index_attach(&shared);
  tally_clock_attach(&shared);
  tally_context_attach(&shared);
  tally_timer_attach(&shared);
  tally_stack_attach(&shared, tally_frame_close_own);
  tally_gauge_attach(&shared);
  tally_pulse_attach(&shared);
  tally_module_attach(&shared);
  tally_switching_attach(&shared);
  tally_call_stack_attach(&shared);
  tally_current_call_attach(&shared);
  tally_arena_attach(&shared);
  tally_thread_attach(&shared);
  tally_losses_attach(&shared);
  tally_target_attach(&shared);
  tally_dump_attach(&shared);
  tally_log_attach(&shared);
  return shared.next;
}

static bool create(void) {
  void *state = tally_os_map(attach(0));
  if (!state)
    return false;
  attach((uintptr_t)state);
  tally_process_create();
  uint64_t *notes = tally_lock_create() ? tally_arena_create() : NULL;
  if (!notes) {
    tally_warn("nothing is counted", NULL, ENOMEM);
    return false;
  }
  tally_process_keep_notes(notes);
  tally_clock_create();
  tally_target_create();
  tally_dump_create();
  tally_module_create(tally_dump_is_live());
  tally_switching_create(tally_dump_is_live());
  tally_log_create();
  tally_os_publish(STATE_NAME, state);
  return true;
}

static bool join(void) {
  tally_os_find_libc();
  void *state = tally_os_find_published(STATE_NAME);
  if (state)
    attach((uintptr_t)state);
  else if (!create())
    return false;
  /* The process may have forked while it held no copy. */
  if (TALLY_LOAD(*copies) == 0)
    tally_life_hooks.in_child();
  tally_thread_start();
  tally_current_call_start();
  tally_stack_start_watching();
  if (TALLY_ADD(*copies, 1) == 1)
    tally_life_hooks.resume();
  tally_note_add(TALLY_NOTE_TOO_EARLY, (int64_t)early_calls);
  return true;
}

bool tally_start(void) {
  enum { UNTRIED, TRYING, TRIED, PAUSE_NS = 20000 };
  static int stage;
  if (TALLY_ACQUIRE(stage) == TRIED)
    return TALLY_ACQUIRE(tally_started);
  if (!constructed && !tally_os_libc_is_ready()) {
    early_calls++;
    return false;
  }
  uint64_t signal_mask = tally_os_block_signals();
  int untried = UNTRIED;
  if (TALLY_REPLACE(stage, untried, TRYING)) {
    TALLY_PUBLISH(tally_started, join());
    TALLY_PUBLISH(stage, TRIED);
    /* The hooks come last, since adding them may call a malloc that has probes. */
    if (tally_started)
      tally_os_add_hooks(&tally_life_hooks, TALLY_LOAD(*copies) == 1);
  }
  while (TALLY_ACQUIRE(stage) != TRIED)
    tally_os_sleep(PAUSE_NS);
  tally_os_restore_signals(signal_mask);
  return tally_started;
}

static void construct(void) {
  constructed = true;
  if (tally_ready())
    tally_event_filter_prepare(TALLY_LOAD(*copies) == 1);
}

static void leave(void *unused) {
  (void)unused;
  if (TALLY_ADD(*copies, -1) == 0)
    tally_life_hooks.end();
}

static void destruct(void) {
  if (!tally_started || (tally_os_stays_loaded() && tally_os_after_destructors(leave)))
    return;
  tally_stack_stop_watching();
  tally_os_remove_hooks();
  leave(NULL);
}

/* Priority 0, which the attributes refuse: the first constructor and the last destructor. */
__attribute__((used, section(".init_array.00000"))) static void (*constructor)(void) = construct;
__attribute__((used, section(".fini_array.00000"))) static void (*destructor)(void) = destruct;
