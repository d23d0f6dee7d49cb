// REQUIRES: root
// RUN: rm -rf %t && mkdir %t && cd %t && %modes cc p %s
//
// A set-ID program ignores the environment.
// RUN: cp p.atomic setid && chgrp 65534 setid && chmod g+s setid
// RUN: env TALLY_FILE=chosen.tally TALLY_EVENTS=chosen.log TALLY_EVENTS_ECHO='*' ./setid nothing 2> err
// RUN: test ! -e chosen.tally && test ! -e chosen.log && test ! -s err
// RUN: test $(tally get entry/work setid.*.tally) = 20
//
// A live file outlasts the right to replace it.
// RUN: %each --work 20 --only live --files 1 p setuid
// RUN: %each --work 0 --only plain --files 0 --warnings 1 p setuid
// RUN: %each --work 20 --only live --files 1 --named '*.tally' p chroot

#include "work.h"

#include <sys/stat.h>

int main(int argc, char **argv) {
  work_times(10);
  CASE("setuid") REQUIRE(setuid(65534) == 0);
  CASE("chroot") REQUIRE(mkdir("jail", 0555) == 0 && chroot("jail") == 0 && setuid(65534) == 0);
  work_times(10);
}
