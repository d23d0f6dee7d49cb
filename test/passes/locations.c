// Lines that only Tally asked for reach its table and go no further.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: tally cc --rules='count line:*:*' -S -emit-llvm %s -o - \
// RUN:   | FileCheck %s --check-prefix=TABLE --implicit-check-not='!dbg'
// RUN: for flags in -g -Rpass=inline --coverage -fsave-optimization-record=bitstream; do \
// RUN:   tally cc --rules='count line:*:*' $flags -S -emit-llvm %s -o - \
// RUN:     | FileCheck %s --check-prefixes=TABLE,KEPT || exit 1; \
// RUN: done
//
// A prefix map applies to the path of a mark, even with no rules and no -g.
// RUN: printf '#include <tally.h>\nvoid f(void) { tally_count("f", 1); }' > mark.c
// RUN: tally cc -ffile-prefix-map=$PWD=/mapped -c mark.c
// RUN: grep -qF /mapped/mark.c mark.o
// RUN: not grep -F $PWD mark.o

// TABLE: locations.c)/[[#@LINE+2]]
// KEPT: define {{.*}} @one() {{.*}}!dbg
int one(void) { return 1; }
