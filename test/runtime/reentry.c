// Probes inside the program's own malloc and string functions, and in signal handlers, neither
// recurse nor deadlock, and the runtime's own work is not counted as the program's.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: env RULES='count strlen,memcpy,write' %modes cc p %s -fno-builtin -D__NO_STRING_INLINES
// RUN: %each --work 1000 p malloc
// RUN: %each --work 1000 --env TALLY_EVENTS=events.log p malloc
// RUN: env TALLY_FILE=own.tally ./p.sharded malloc
// RUN: test "$(tally get entry/strlen own.tally) $(tally get entry/memcpy own.tally)" = '0 0'
// RUN: test $(tally get entry/write own.tally) = 0
// RUN: %each --work 300000 p signals
// RUN: %each --work 300000 --only plain --env TALLY_EVENTS=/dev/null p signals
// RUN: %each --work 300000 --only plain p alternate-stack
//
// A jump out of a handler abandons the probe that it interrupted, and nothing after it.
// RUN: %each --work 100 --level 0 --only plain --env TALLY_FILE=out.tally p jumps

#include "work.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <sys/time.h>

#ifdef __GLIBC__
void *__libc_malloc(size_t size);
#else
/* musl has no second name for its own, and needs the others replaced along with malloc. */
static void *__libc_malloc(size_t size) {
  static _Alignas(16) char heap[1 << 24];
  static atomic_size_t used;
  return heap + atomic_fetch_add(&used, size / 16 * 16 + 16);
}
void free(void *block) {}
#endif

static pthread_mutex_t heap_lock = PTHREAD_MUTEX_INITIALIZER;
static volatile int counting_allocations;

void *malloc(size_t size) {
  pthread_mutex_lock(&heap_lock);
  if (counting_allocations) {
    work(3);
    tally_countf(1, "size/%zu", size);
  }
  pthread_mutex_unlock(&heap_lock);
  return __libc_malloc(size);
}

size_t strlen(const char *text) { return (size_t)(strchr(text, '\0') - text); }
void *memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }
ssize_t write(int fd, const void *bytes, size_t size) {
  return syscall(SYS_write, fd, bytes, size);
}

static atomic_int work_left = 300000;
static sigjmp_buf again;

static void take_work(int number) {
  if (atomic_fetch_sub(&work_left, 1) > 0)
    work(3);
}

static void jump(int number) { siglongjmp(again, 1); }

static void interrupt_often(void (*handler)(int), int flags) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
  struct itimerval often = {{0, 50}, {0, 50}};
  REQUIRE(sigaction(SIGALRM, &action, NULL) == 0 && setitimer(ITIMER_REAL, &often, NULL) == 0);
}

static void jump_about(void) {
  static volatile int jumps;
  if (sigsetjmp(again, 1) == 0)
    interrupt_often(jump, 0);
  if (jumps++ < 1000)
    for (;;) {
      TALLY_SCOPE("interrupted");
    }
  signal(SIGALRM, SIG_IGN);
  work_times(100);
  tally_gauge("level", -100);
}

int main(int argc, char **argv) {
  CASE("malloc") {
    counting_allocations = 1;
    for (size_t size = 1; size <= 1000; size++) {
      void *volatile memory = malloc(size);
      free(memory);
    }
    return 0;
  }
  CASE("jumps") {
    jump_about();
    return 0;
  }
  /* This one lies above the frames that it interrupts. */
  char high_stack[1 << 16];
  CASE("alternate-stack")
  REQUIRE(sigaltstack(&(stack_t){high_stack, 0, sizeof high_stack}, NULL) == 0);
  interrupt_often(take_work, SA_ONSTACK);
  while (work_left > 0)
    take_work(0);
  signal(SIGALRM, SIG_IGN);
}
