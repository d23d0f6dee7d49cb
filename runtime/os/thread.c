#include "os/os.h"
#include "os/system_call.h"

#include <errno.h>
#include <signal.h>

enum { FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE };

int tally_os_thread_id(void) { return (int)CALL(gettid, 0); }

bool tally_os_thread_is_gone(int process, int thread) {
  return CALL(tgkill, process, thread, 0) == -ESRCH;
}

uint64_t tally_os_block_signals(void) {
  uint64_t all = UINT64_MAX, previous = 0;
  CALL(rt_sigprocmask, SIG_SETMASK, &all, &previous, TALLY_SIGNAL_MASK_SIZE);
  return previous;
}

void tally_os_restore_signals(uint64_t mask) {
  CALL(rt_sigprocmask, SIG_SETMASK, &mask, 0, TALLY_SIGNAL_MASK_SIZE);
}

bool tally_os_signal_stack_excludes(uintptr_t address) {
  stack_t stack = {0};
  CALL(sigaltstack, 0, &stack);
  return (stack.ss_flags & SS_ONSTACK) && address - (uintptr_t)stack.ss_sp > stack.ss_size;
}

void tally_os_wait(uint32_t *word, uint32_t value) { CALL(futex, word, FUTEX_WAIT_PRIVATE, value); }

void tally_os_wake(uint32_t *word) { CALL(futex, word, FUTEX_WAKE_PRIVATE, 1); }

void tally_os_sleep(uint64_t ns) {
  struct tally_kernel_time time = {ns / TALLY_NS_PER_SECOND, ns % TALLY_NS_PER_SECOND};
  CALL(nanosleep, &time, &time);
}
