// Every way to end, and calls from before and after main.
// RUN: rm -rf %t && mkdir %t && cd %t && %modes cc p %s
// RUN: %each --work 1111 --status 3 --files 1 p return
// RUN: %each --work 1111 --status 3 p exit
// RUN: %each --work 1111 p pthread_exit
// RUN: %each --work 11 --status 3 p _exit
// RUN: %each --work 11 --status 3 p _Exit
// RUN: %each --work 18 --status 3 p quick_exit
// RUN: %each --work 13 --status 3 p handler
// RUN: %each --work 11 --only live --note killed --status -6 p abort
// RUN: %each --work 11 --only live --note killed --status -11 p segfault
// RUN: %each --work 11 --only live --note killed --status -9 p kill
// RUN: %each --work 11 --only live --note killed --status 3 p system-call
// RUN: %each --work 0 --only plain --files 0 --status -9 p kill
//
// A call before libc has started is dropped and noted.
// RUN: note=--may-note; if has glibc-2.34; then note=--note; fi
// RUN: %modes cc early %s -DEARLY && %each --work 1111 --status 3 $note too-early early return
//
// RUN: %modes cc static %s -static
// RUN: %each --work 1111 --status 3 static return
// RUN: %each --work 11 --status 3 static _exit
// RUN: if has sanitizers; then
// RUN:   %modes cc asan %s -fsanitize=address,undefined
// RUN:   %each --work 1111 --status 3 asan return
// RUN:   %each --work 11 --status 3 asan _exit
// RUN: fi

#include "work.h"

#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>

__attribute__((constructor(101))) static void before(void) { work_times(1); }
__attribute__((destructor(101))) static void after(void) { work_times(1000); }
static void at_exit(void) { work_times(100); }
static void seven(void) { work_times(7); }

#ifdef EARLY
static void too_early(void) { tally_countf(1, "early/%d", 1); }
__attribute__((used, section(".preinit_array"))) static void (*earliest)(void) = too_early;
#endif

static void end_in_handler(int number) {
  work_times(2);
  _exit(3);
}

/* The dump has to fit into the small stacks that programs give their handlers. */
static void raise_on_small_stack(void) {
  stack_t stack = {.ss_sp = malloc(SIGSTKSZ), .ss_size = SIGSTKSZ};
  struct sigaction action = {.sa_handler = end_in_handler, .sa_flags = SA_ONSTACK};
  REQUIRE(sigaltstack(&stack, NULL) == 0 && sigaction(SIGTERM, &action, NULL) == 0);
  raise(SIGTERM);
}

int main(int argc, char **argv) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  atexit(at_exit);
  at_quick_exit(seven);
  work_times(10);
  CASE("exit") exit(3);
  CASE("_exit") _exit(3);
  CASE("_Exit") _Exit(3);
  CASE("quick_exit") quick_exit(3);
  CASE("pthread_exit") pthread_exit(NULL);
  CASE("handler") raise_on_small_stack();
  CASE("abort") abort();
  CASE("segfault") * (volatile int *)(long)(argc - 2) = 0;
  CASE("kill") raise(SIGKILL);
  CASE("system-call") syscall(SYS_exit_group, 3);
  return 3;
}
