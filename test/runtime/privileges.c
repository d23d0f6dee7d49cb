// REQUIRES: root, kernel
// RUN: rm -rf %t && mkdir %t && cd %t && %modes cc p %s
//
// A set-ID program writes no file, whatever its environment says.
// RUN: mkdir empty && cp p.atomic setid && chgrp 65534 setid && chmod g+s setid
// RUN: env -C empty ../setid nothing 2> err
// RUN: env -C empty TALLY_FILE=chosen.tally TALLY_EVENTS=chosen.log TALLY_EVENTS_ECHO='*' ../setid nothing 2>> err
// RUN: test -z "$(ls -A empty)" && test ! -s err
//
// A live file outlasts the right to replace it.
// RUN: %each --work 20 --only live --files 1 p setuid
// RUN: %each --work 0 --only plain --files 0 --warnings 1 p setuid
// RUN: %each --work 20 --only live --files 1 --named '*.tally' p chroot
//
// Two workers that cannot write their dumps are in their parent's as a note.
// RUN: %each --work 20 --files 1 --warnings 2 --note lost-process p workers
// RUN: TALLY_FILE=workers.tally ./p.atomic workers && grep -P '^note\tlost-process\t2$' workers.tally
//
// Under `tally run` they are counted. Those that cannot be are noted.
// RUN: gathered() { tally run -q -o run.tally -- "$@"; tally get entry/work run.tally; sed -n 's/^note\t//p' run.tally; }
// RUN: test "$(gathered ./p.sharded workers | xargs)" = 30
// RUN: test "$(gathered env -i ./p.sharded workers | xargs)" = 30
// RUN: test "$(gathered sh -c './p.atomic nothing; ./setid nothing' | xargs)" = '20 lost-process 1'
// RUN: rmdir jail || true; test "$(gathered ./p.atomic jailed-workers | xargs)" = '20 lost-process 2'
// RUN: tally run -- ./setid nothing 2>&1 | grep 'could not be gathered'

#include "work.h"

#include <sys/stat.h>

static void enter_jail(void) { REQUIRE(mkdir("jail", 0555) == 0 && chroot("jail") == 0); }

/* The parent takes root back after each fork, and the worker keeps the other user. */
static void start_workers(void) {
  for (int i = 0; i < 2; i++) {
    REQUIRE(seteuid(65534) == 0);
    pid_t child = fork();
    if (child == 0)
      work_times(5), _exit(0);
    REQUIRE(seteuid(0) == 0);
    await_child(child);
  }
}

int main(int argc, char **argv) {
  work_times(10);
  CASE("setuid") REQUIRE(setuid(65534) == 0);
  CASE("chroot") enter_jail(), REQUIRE(setuid(65534) == 0);
  CASE("workers") start_workers();
  CASE("jailed-workers") enter_jail(), start_workers();
  work_times(10);
}
