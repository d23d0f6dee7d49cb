/* A forked child counts from zero, at the addresses that its parent's code already holds. */
#include "life/life.h"
#include "records/gauge.h"
#include "records/stack.h"

void tally_fork_start_child(bool promptly) {
  struct tally_process *process = tally_process;
  bool wiped = !process->locks->inhabited, shared = process->arena.mirror;
  *process->locks = (struct tally_locks){.inhabited = 1};
  process->id = tally_os_process_id();
  process->epoch++;
  tally_lock(TALLY_LOCK_OUTPUT);
  tally_lock(TALLY_LOCK_STATE);
  /* Cells that the kernel has wiped already hold the child's first counts. */
  tally_dump_after_fork(shared || !wiped);
  if (shared && !promptly)
    tally_note(TALLY_NOTE_UNSEEN_FORK);
  tally_module_drain_all(false);
  tally_thread_after_fork();
  tally_gauge_after_fork();
  tally_stack_after_fork();
  tally_log_after_fork();
  tally_unlock(TALLY_LOCK_STATE);
  tally_unlock(TALLY_LOCK_OUTPUT);
}

/* Every copy registers this, and the first to run does the work. */
void tally_fork_handler(void) {
  uint64_t signal_mask = tally_os_block_signals();
  if (!tally_process->locks->inhabited || tally_process->id != tally_os_process_id())
    tally_fork_start_child(true);
  tally_os_restore_signals(signal_mask);
}
