// However a process is copied, every count is in exactly one dump.
// RUN: rm -rf %t && mkdir %t && cd %t && %modes cc p %s
// RUN: %each --work 115 --files 2 p fork
// RUN: %each --work 115 --files 2 --env TALLY_FILE=out.tally --named 'out.[0-9]*.tally' p fork
// RUN: %each --work 115 --files 1 --only plain --env TALLY_FILE=all.tally --env TALLY_APPEND=1 p fork
// RUN: %each --work 115 --files 2 p child-_exit
// RUN: %each --work 118 --files 3 p grandchild
// RUN: forks=2; if has glibc; then forks=1; fi
// RUN: %each --work 115 --files $((1 + forks)) p daemon
// RUN: if has kernel; then
// RUN:   %each --work 115 --files 1 p vfork
// RUN:   %each --work 115 --files 2 --may-note unseen-fork p raw
// RUN:   %each --work 115 --files 2 --may-note unseen-fork p clone
// RUN: fi
// RUN: %each --work 15 --level 115 --files 2 p reset
// RUN: %each --work 122 --files 2 p threads

#include "work.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>

static void *seven(void *unused) {
  work_times(7);
  return unused;
}

static int work_and_exec(void *unused) {
  work_times(5);
  return execl("/bin/true", "true", NULL);
}

/* As googletest's death tests do it: on a stack of two pages, here above one that faults. */
static pid_t clone_on_small_stack(void) {
  size_t page = (size_t)getpagesize();
  char *stack = mmap(NULL, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(stack != MAP_FAILED && mprotect(stack, page, PROT_NONE) == 0);
  return clone(work_and_exec, stack + 3 * page, SIGCHLD, NULL);
}

#if defined(__GLIBC__) && __GLIBC_MINOR__ < 34
static pid_t raw_fork(void) { return (pid_t)syscall(SYS_fork); }
#else
static pid_t raw_fork(void) { return _Fork(); }
#endif

int main(int argc, char **argv) {
  pid_t child = 0;
  work_times(100);
  CASE("reset") tally_reset();
  CASE("daemon") {
    work_times(10);
    REQUIRE(daemon(0, 1) == 0);
    work_times(5);
    return 0;
  }
  CASE("vfork") {
    if ((child = vfork()) == 0)
      _exit(0);
    await_child(child);
    work_times(15);
    return 0;
  }
  CASE("raw") child = raw_fork();
  else CASE("clone") child = clone_on_small_stack();
  else child = fork();
  if (child > 0) {
    /* The two must not count in one unlocked shard at once, as they may after a raw fork. */
    await_child(child);
    work_times(10);
    return 0;
  }
  work_times(5);
  CASE("child-_exit") _exit(0);
  CASE("grandchild") {
    if ((child = fork()) == 0)
      work_times(3);
    else
      await_child(child);
  }
  CASE("threads") {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, seven, NULL) == 0 && pthread_join(thread, NULL) == 0);
  }
}
