// A loop of 100 trips is put inside one of 2, so its work doubles while the loop with its old
// number runs less often. No flag and no lack of evidence may make that look like a fall.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: make_dump() { tally cc --rules='hist trips at loop:*; time loop:*; count branch:*' -O1 \
// RUN:   "${@:2}" %s -o app && TALLY_FILE=$1.tally ./app; }
// RUN: make_dump old && make_dump wrapped -DWRAPPED && make_dump tiled -DTILED
// RUN: make_dump replaced -DWRAPPED -DNO_SETUP
// RUN: sed 's/\thash=[0-9]*//' old.tally > bare.tally
// RUN: for old in old bare; do for new in wrapped tiled; do \
// RUN:   for flags in '' --follow-renames '--follow-renames --allow-missing' --totals; do \
// RUN:     exits 1 tally diff $old.tally $new.tally --match '!time' --fail-above 5% $flags > out; \
// RUN:     exits 1 grep -e '-[0-9.]*%' out; \
// RUN:   done; done; done
//
// RUN: tally diff old.tally wrapped.tally --match loop | FileCheck %s --check-prefix=PLAIN
// PLAIN-DAG: loop/main/3 - 200 +200 added
// PLAIN-DAG: loop/main/2 100 - -100 missing
// PLAIN-DAG: loop/main/2 - 2 +2 added
//
// RUN: tally diff old.tally wrapped.tally --match loop --follow-renames | FileCheck %s
// CHECK-DAG: loop/main/3 100 200 +100 +100.00% renamed
// CHECK-DAG: loop/main/2 - 2 +2 added
// CHECK: renamed: loop/main/2 -> loop/main/3{{$}}
//
// Here the function has as many loops as before, as another went away.
// RUN: tally diff old.tally replaced.tally --match loop | FileCheck %s --check-prefix=REPLACED
// REPLACED-DAG: loop/main/2 100 200 +100 +100.00%
// REPLACED-DAG: loop/main/1 10 - -10 missing
// REPLACED-DAG: loop/main/1 - 2 +2 added

static volatile int sink;

int main(void) {
#ifndef NO_SETUP
  for (int slot = 0; slot < 10; slot++)
    sink = slot;
#endif
#ifdef WRAPPED
  for (int pass = 0; pass < 2; pass++)
#endif
    for (int item = 0; item < 100; item++) {
#ifdef TILED
      for (int part = 0; part < 20; part++)
        sink += item;
      item += 9;
#else
    sink += item;
#endif
    }
  return 0;
}
