// RUN: rm -rf %t && mkdir %t && cd %t && %modes cc p %s
// RUN: export TALLY_APPEND=1 TALLY_FILE=all.tally
// RUN: %each --work 60 --files 1 --only plain p thrice
// RUN: %each --work 40 --level 60 --only plain p reset
//
// Fifty writers at once. Ten are killed at any moment, after appending nothing that is counted
// here.
// RUN: for i in $(seq 40); do ./p.sharded thrice & done; \
// RUN:   for i in $(seq 10); do timeout -s KILL 0.0$i ./p.atomic forever & done; wait
// RUN: ./p.atomic thrice
// RUN: test "$(tally get entry/work all.tally) $(tally get level all.tally)" = '2460 2460'
//
// An unfinished tail goes first, wherever it was cut.
// RUN: rm all.tally && ./p.atomic once && cp all.tally whole && size=$(stat -c %%s whole)
// RUN: for cut in 1 5 11 40 $((size - 3)) $((size - 2)); do \
// RUN:   (cat whole; head -c $cut whole) > all.tally; ./p.atomic once; \
// RUN:   test $(tally get entry/work all.tally) = 40 || exit 1; done
// RUN: head -c 40 whole > all.tally && ./p.atomic once && test $(tally get entry/work all.tally) = 20
//
// A whole dump stays, as an editor may have saved it.
// RUN: head -c -1 whole > all.tally && ./p.atomic once && test $(tally get entry/work all.tally) = 40
// RUN: (printf '\xef\xbb\xbf'; sed 's/$/\r/' whole; echo) > all.tally && ./p.atomic once
// RUN: test $(tally get entry/work all.tally) = 40
//
// So does a file that is no dump, and a failed append leaves nothing behind.
// RUN: echo notes > all.tally && ./p.atomic once 2>&1 | FileCheck %s
// RUN: test $(cat all.tally) = notes && test $(tally get entry/work all.*.tally) = 20
// CHECK: tally: warning: writing a file of its own, as this is no dump: {{.*}}all.tally
// RUN: if has kernel; then
// RUN:   cp whole all.tally && prlimit --fsize=$((size + 50)) ./p.atomic once 2>&1 | grep 'cannot write'
// RUN:   cmp whole all.tally
// RUN: fi

#include "work.h"

int main(int argc, char **argv) {
  CASE("forever") {
    for (int i = 0; i < 2000; i++)
      tally_countf(1, "filler/%d", i);
    for (;; usleep(5000))
      tally_dump(NULL);
  }
  work_times(20);
  CASE("once") return 0;
  REQUIRE(tally_dump(NULL) == 0 && tally_dump(NULL) == 0);
  work_times(20);
  CASE("reset") tally_reset();
  REQUIRE(tally_dump(NULL) == 0);
  work_times(20);
}
