/* The first copy of the runtime creates the process's state, and later ones join it. */
#include "life/life.h"

#include "common/buckets.h"
#include "image/live_file.h"
#include "os/proc.h"
#include "records/stack.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

/* Copies of other releases have other layouts, and so keep to themselves. */
#define MARKER "tally-" TALLY_RELEASE "@"

/* Calls that came before libc could serve them. */
static uint64_t early_calls;

static bool create(void) {
  struct tally_process *process = tally_os_map(sizeof *process);
  if (!process || !(process->locks = tally_os_map(sizeof *process->locks)))
    return false;
  tally_os_wipe_on_fork(process->locks, sizeof *process->locks);
  process->locks->inhabited = 1;
  process->id = tally_os_process_id();
  process->threads.has_key = pthread_key_create(&process->threads.key, NULL) == 0;
  process->modules.split = TALLY_DEFAULT_SPLIT;
  tally_bytes_copy(process->arena.header.magic, TALLY_LIVE_MAGIC, TALLY_LIVE_MAGIC_SIZE);
  process->arena.header.version = TALLY_LAYOUT_VERSION;
  process->arena.header.runs = 1;
  tally_process = process;
  process->notes =
      tally_arena_record_cells((struct tally_record_block){.block.kind = TALLY_BLOCK_NOTES}, NULL);
  if (!process->notes)
    return false;
  tally_dump_configure();
  tally_log_configure();
  tally_proc_post(MARKER, process);
  return true;
}

static bool join(void) {
  if (!(tally_process = tally_proc_find(MARKER)) && !create()) {
    tally_warn("nothing is counted", NULL, ENOMEM);
    return false;
  }
  /* The process may have forked while it held no copy. */
  if (tally_process->id != tally_os_process_id() && tally_process->copies == 0)
    tally_fork_start_child(true);
  tally_lock(TALLY_LOCK_OUTPUT);
  if (tally_process->copies++ == 0) {
    tally_dump_begin();
    tally_log_begin();
  }
  tally_unlock(TALLY_LOCK_OUTPUT);
  TALLY_ADD(tally_process->notes[TALLY_NOTE_TOO_EARLY], early_calls);
  pthread_atfork(NULL, NULL, tally_fork_handler);
  at_quick_exit(tally_process_end);
  return true;
}

bool tally_process_start(void) {
  enum { UNTRIED, TRYING, TRIED };
  static int stage;
  static TALLY_THREAD_LOCAL volatile bool starting;
  if (!environ && !tally_constructed && stage == UNTRIED) {
    early_calls++;
    return false;
  }
  /* Starting calls libc, which may call the host's instrumented functions. */
  if (starting || TALLY_ACQUIRE(stage) == TRIED)
    return TALLY_ACQUIRE(tally_started);
  uint64_t signal_mask = tally_os_block_signals();
  int saved = errno, untried = UNTRIED;
  starting = true;
  if (TALLY_REPLACE(stage, untried, TRYING)) {
    TALLY_PUBLISH(tally_started, join());
    TALLY_PUBLISH(stage, TRIED);
  }
  while (TALLY_ACQUIRE(stage) != TRIED)
    sched_yield();
  starting = false;
  errno = saved;
  tally_os_restore_signals(signal_mask);
  return tally_started;
}

void tally_process_end(void) {
  if (!tally_started || !tally_process_is_caller())
    return;
  if (tally_process->log.on)
    tally_stack_close_own();
  tally_lock(TALLY_LOCK_OUTPUT);
  tally_log_end();
  tally_dump_end();
  tally_unlock(TALLY_LOCK_OUTPUT);
}
