// RUN: rm -rf %t && mkdir %t && cd %t && %modes cc p %s
//
// Read while it runs, after a reset too; an ordinary dump once it has ended.
// RUN: %each --work 5 --level 25 --only live --env TALLY_FILE=live.tally p watched
//
// RUN: %python %S/Inputs/kills.py 200 ./p.atomic ./p.sharded
//
// A damaged file is refused by name.
// RUN: not --crash env TALLY_LIVE=1 TALLY_FILE=dead.tally ./p.atomic suicide
// RUN: test $(tally get entry/work - < dead.tally) = 20 && test $(cat dead.tally | tally get level -) = 20
// RUN: head -c 70000 dead.tally > cut.tally && not tally show cut.tally 2>&1 | FileCheck %s
// CHECK: cut.tally{{.*}}the live file is cut short
//
// Whichever block was the last before the kill, the file can be read.
// RUN: %python %S/Inputs/block_prefixes.py dead.tally

#include "work.h"

#include <pthread.h>
#include <signal.h>

static void *make_names(void *unused) {
  for (int i = 0;; i++) {
    TALLY_SCOPE("naming");
    tally_countf(1, "name/%d", i % 3000);
  }
  return unused;
}

int main(int argc, char **argv) {
  CASE("report") {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, make_names, NULL) == 0);
    for (long done = 10;; done += 10) {
      work_times(10);
      dprintf(1, "%ld\n", done);
    }
  }
  work_times(20);
  CASE("suicide") raise(SIGKILL);
  tally_begin("open");
  usleep(1000);
  REQUIRE(system("exec 2> errors; test $(tally get entry/work live.tally) = 20 && "
                 "test $(tally get open live.tally --field total_ns) -ge 900000 && "
                 "tally show live.tally 2>&1 | grep 'still running'") == 0);
  tally_reset();
  work_times(5);
  REQUIRE(system("test $(tally get entry/work:arg0 live.tally 2> errors) = 5") == 0);
}
