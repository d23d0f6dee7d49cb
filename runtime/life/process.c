#include "life/process.h"

#include "core/arena.h"
#include "core/lock.h"
#include "core/process.h"
#include "dump/dump.h"
#include "modules/module.h"
#include "modules/switching.h"
#include "records/gauge.h"
#include "records/pulse.h"
#include "scopes/frame.h"

/* A child counts from zero, at the addresses that its parent's code already holds. */
static void start_child(bool unseen) {
  bool wiped = tally_lock_shows_fork(), shared = tally_arena_live_state() != TALLY_LIVE_NONE;
  tally_lock_after_fork();
  tally_process_after_fork();
  tally_lock(TALLY_LOCK_OUTPUT);
  tally_lock(TALLY_LOCK_STATE);
  tally_arena_after_fork();
  /* Cells that the kernel has wiped already hold the child's first counts. */
  tally_dump_after_fork(shared || !wiped);
  if (shared && unseen)
    tally_note(TALLY_NOTE_UNSEEN_FORK);
  tally_module_drain_all(false);
  if (!unseen)
    tally_switching_after_fork();
  tally_thread_after_fork();
  tally_pulse_discard_pending();
  tally_gauge_after_fork();
  tally_stack_after_fork();
  tally_log_after_fork();
  tally_unlock(TALLY_LOCK_STATE);
  tally_unlock(TALLY_LOCK_OUTPUT);
}

void tally_life_start_unseen_child(void) { start_child(true); }

/* Every copy of the runtime gets this call, and the first does the work. */
static void in_child(void) {
  uint64_t signal_mask = tally_os_block_signals();
  if (tally_lock_shows_fork() || tally_process_id() != tally_os_process_id())
    start_child(false);
  tally_os_restore_signals(signal_mask);
}

/* A program that wants no file may have forbidden every system call by now, so that is asked first.
 * A child of vfork only borrows its parent's memory, and leaves the files to it. */
static bool has_files(void) {
  return (tally_dump_is_on() || tally_log_is_on()) &&
         (tally_lock_shows_fork() || tally_os_process_id() == tally_process_id());
}

static void end(void) {
  if (!has_files())
    return;
  tally_switching_warn_of_vain_rules();
  if (tally_log_is_on())
    tally_frame_close_own(NULL);
  tally_lock(TALLY_LOCK_OUTPUT);
  tally_log_end();
  tally_dump_end();
  tally_unlock(TALLY_LOCK_OUTPUT);
}

static void before_exec(void) {
  if (!has_files())
    return;
  tally_lock(TALLY_LOCK_OUTPUT);
  tally_log_end();
  tally_dump_before_exec();
  tally_unlock(TALLY_LOCK_OUTPUT);
}

static void resume(void) {
  if (!has_files())
    return;
  tally_lock(TALLY_LOCK_OUTPUT);
  tally_dump_begin();
  tally_log_begin();
  tally_unlock(TALLY_LOCK_OUTPUT);
}

const struct tally_os_hooks tally_life_hooks = {end, before_exec, resume,
                                                tally_switching_before_fork, in_child};
