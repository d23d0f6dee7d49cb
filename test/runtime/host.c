// What the program does to its surroundings loses no count, and the runtime changes none of them.
// RUN: rm -rf %t && mkdir %t && cd %t && %modes cc p %s
// RUN: %each --work 20 --env TALLY_FILE=a/b/out.tally --named a/b/out.tally p chdir
// RUN: %each --work 20 --env TALLY_EVENTS=events.log p descriptors
// RUN: %each --work 20 p no-descriptors
// RUN: %each --work 20 p environment
// RUN: %each --work 20 --env TALLY_EVENTS=events.log p untouched
// RUN: if has kernel; then
// RUN:   %each --work 20 --under 'prlimit --as=67108864' p nothing
// RUN:   %each --work 20 --only plain --note no-memory p no-memory
// RUN: fi
//
// A full disk or a bad folder: one warning, the usual status, and no file.
// RUN: if has kernel; then
// RUN:   %each --work 0 --files 0 --warnings 1 --under 'prlimit --fsize=100' p nothing
// RUN: fi
// RUN: %each --work 0 --files 0 --warnings 1 --env TALLY_FILE=/proc/none/out.tally p nothing
// RUN: %each --work 0 --files 0 --warnings 1 --only plain --env TALLY_FILE=/dev/full p nothing
// RUN: %each --work 0 --files 0 --only plain --warnings 1 --env TALLY_FILE=/dev/fd/9 p broken-pipe
// RUN: env TALLY_FILE=/proc/none/out.tally ./p.atomic nothing 2>&1 | FileCheck %s
// CHECK: tally: warning: cannot write /proc/none/out.tally: No such file or directory
//
// A live file that cannot start or cannot grow is no SIGBUS, and the dump at exit is whole.
// RUN: %each --work 20 --only live --warnings 1 --under 'prlimit --fsize=50000' p nothing
// RUN: %each --work 20 --only live p full-later
// RUN: %each --work 20 --only live --status -9 --note killed --note live-incomplete p full-and-killed

#include "work.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>

static void limit(int resource, rlim_t most) {
  struct rlimit limits;
  REQUIRE(getrlimit(resource, &limits) == 0);
  limits.rlim_cur = most;
  REQUIRE(setrlimit(resource, &limits) == 0);
}

static void make_names(int count) {
  for (int i = 0; i < count; i++)
    tally_countf(1, "name/%d", i);
}

static void use_everything(void) {
  sigset_t before, after;
  sigemptyset(&before);
  sigaddset(&before, SIGUSR1);
  sigprocmask(SIG_SETMASK, &before, NULL);
  int free_descriptor = dup(0);
  close(free_descriptor);
  errno = EDOM;
  make_names(5000);
  tally_pushf("key", "%300d", 1);
  tally_begin("timer");
  tally_event("event", 0.5);
  REQUIRE(tally_dump(NULL) == 0 && tally_dump("/proc/none/x") == ENOENT);
  tally_end("timer");
  tally_pop("key");
  REQUIRE(errno == EDOM && dup(0) == free_descriptor);
  sigprocmask(SIG_SETMASK, NULL, &after);
  for (int number = 1; number < 32; number++) {
    struct sigaction action;
    sigaction(number, NULL, &action);
    REQUIRE(sigismember(&after, number) == (number == SIGUSR1) && action.sa_flags == 0);
  }
}

int main(int argc, char **argv) {
  REQUIRE(errno == 0);
  work_times(10);
  CASE("chdir") REQUIRE(chdir("/") == 0);
  CASE("environment") clearenv();
  CASE("untouched") use_everything();
  CASE("descriptors") {
    for (int fd = 0; fd < 1024; fd++)
      close(fd);
    make_names(5000);
  }
  CASE("no-descriptors") {
    limit(RLIMIT_NOFILE, 32);
    while (dup(0) >= 0)
      ;
  }
  CASE("no-memory") {
    limit(RLIMIT_AS, 1);
    make_names(50000);
    limit(RLIMIT_AS, RLIM_INFINITY);
  }
  CASE("broken-pipe") {
    int ends[2];
    REQUIRE(pipe(ends) == 0 && dup2(ends[1], 9) == 9 && close(ends[0]) == 0);
  }
  if (strncmp(argv[1], "full-", 5) == 0) {
    limit(RLIMIT_FSIZE, 200000);
    make_names(5000);
  }
  work_times(10);
  CASE("full-and-killed") raise(SIGKILL);
}
