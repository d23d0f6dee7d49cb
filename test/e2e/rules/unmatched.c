// A program in which no rule matched still says so.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: TALLY_RULES='count mian' %clang -fpass-plugin=%plugin %s %libs -o program
// RUN: TALLY_FILE=dump.tally ./program
// RUN: (tally show dump.tally 2>&1 || true) | FileCheck %s
// CHECK: count mian

int main(void) { return 0; }
