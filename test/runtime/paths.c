// Where the dump goes.
// RUN: rm -rf %t && mkdir %t && cd %t && %with_api %s -o app
// RUN: bash -c 'echo $$ > pid; exec ./app' && test $(tally get n app.$(cat pid).tally) = 1
// RUN: env TMPDIR=%t/tmp RANK=7 TALLY_FILE='%%t/%%e-%%h-%%{RANK}-100%%%%.tally' ./app
// RUN: test $(tally get n "tmp/app-$(uname -n)-7-100%%.tally") = 1
// RUN: mkdir none && cd none && env TALLY_FILE= ../app && test -z "$(ls -A)" && cd ..
//
// A name with the process ID gives way to another's file; any other name is replaced.
// RUN: mkdir taken && cd taken
// RUN: bash -c 'echo $$ > pid; echo old | tee app.$$.tally > app.$$.1.tally; exec ../app snapshots'
// RUN: test "$(cat app.$(cat pid).tally app.$(cat pid).1.tally | uniq)" = old
// RUN: test $(tally get n app.$(cat pid).2.tally) = 3 && test $(ls app.* | wc -l) = 3 && cd ..
// RUN: env TALLY_FILE=out.tally ./app && env TALLY_FILE=out.tally ./app
// RUN: test $(tally get n out.tally) = 1
//
// Links stay links, and a descriptor keeps its place.
// RUN: mkdir real && ln -s real/file.tally link.tally && env TALLY_FILE=link.tally ./app
// RUN: test -L link.tally && test $(tally get n real/file.tally) = 1
// RUN: (echo first; TALLY_FILE=/dev/stdout ./app snapshots) > stream.txt
// RUN: test $(head -1 stream.txt) = first && test $(tail -n +2 stream.txt | tally get n -) = 3
//
// A snapshot is no run, and does not add its gauge's level to the last dump's.
// RUN: env TALLY_FILE=last.tally ./app snapshots
// RUN: test "$(tally get n early.tally) $(tally get level early.tally)" = '1 5'
// RUN: test $(tally get level early.tally last.tally) = 5
// RUN: tally export --format json early.tally last.tally | grep -E '"runs": ?1\b'
//
// RUN: env TALLY_FILE=both.tally TALLY_LIVE=1 TALLY_APPEND=1 ./app 2>&1 | FileCheck %s
// CHECK: tally: warning: TALLY_LIVE is ignored

#include "work.h"

int main(int argc, char **argv) {
  tally_count("n", 1);
  tally_gauge("level", 5);
  if (argc == 1)
    return 0;
  REQUIRE(tally_dump("early.tally") == 0 && tally_dump(NULL) == 0);
  tally_count("n", 2);
  REQUIRE(tally_dump(NULL) == 0);
}
