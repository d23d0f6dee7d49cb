// RUN: rm -rf %t && mkdir %t && cd %t && %modes cc p %s
//
// A file that the program opens after closing a standard stream gets nothing of the runtime's.
// RUN: TALLY_FILE=/proc/none/out.tally ./p.atomic reuse 2 && test "$(cat data)" = mine
// RUN: TALLY_FILE=/proc/none/out.tally ./p.atomic open 2>&- && test "$(cat data)" = mine
// RUN: TALLY_FILE= TALLY_EVENTS_ECHO='*' ./p.atomic reuse 2 2> /dev/null && test "$(cat data)" = mine
// RUN: TALLY_FILE=/dev/stdout ./p.atomic reuse 1 2> err && test "$(cat data)" = mine
// RUN: grep 'cannot write /dev/stdout' err
//
// Eight processes whose dumps are far longer than a pipe holds take turns at it.
// RUN: TALLY_FILE=/dev/stdout ./p.atomic family | tally merge - -o piped.tally
// RUN: test "$(tally get entry/work piped.tally) $(tally get name piped.tally)" = '80 80000'
// RUN: TALLY_FILE=/dev/stdout ./p.atomic family > file.tally
// RUN: test $(tally get name file.tally) = 80000
//
// Their logs in one pipe are whole too.
// RUN: TALLY_FILE= TALLY_EVENTS=/dev/stdout ./p.atomic family | tally merge - -o log.tally
// RUN: test "$(tally get event/entry/work log.tally) $(tally get step log.tally)" = '80 80000'

#include "work.h"

#include <fcntl.h>

static void write_data(void) {
  REQUIRE(write(open("data", O_WRONLY | O_CREAT | O_TRUNC, 0644), "mine\n", 5) == 5);
}

static void family(void) {
  for (int i = 0; i < 3; i++)
    fork();
  tally_pushf("process", "%d", getpid());
  for (int i = 0; i < 10000; i++) {
    tally_countf(1, "name/%d", i);
    tally_event_int("step", i);
  }
}

int main(int argc, char **argv) {
  CASE("reuse") close(atoi(argv[2])), write_data();
  CASE("open") write_data();
  CASE("family") family();
  work_times(10);
  while (wait(NULL) > 0)
    ;
}
