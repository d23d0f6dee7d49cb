// RUN: export TALLY_RULES='count call:puts; exclude call:puts in quiet; hist arg1 at *; sum ret at real'
// RUN: %optimized -Rpass=tally -Rpass-missed=tally %s 2>&1 >/dev/null | FileCheck %s
// RUN: %optimized %s 2>&1 >/dev/null | not grep remark:

int puts(const char *text);

// CHECK-DAG: remarks.c:[[#@LINE+2]]:{{.*}} remark: entry/loud:arg1 in loud, for 'hist arg1 at *'
// CHECK-DAG: remarks.c:[[#@LINE+1]]:{{.*}} remark: call/puts in loud, for 'count call:puts'
void loud(int a, int b) { puts("loud"); }

// CHECK-DAG: passes over call/puts in quiet: it is excluded by 'exclude call:puts in quiet'
// CHECK-DAG: passes over entry/quiet in quiet: there is no 'arg1'
void quiet(void) { puts("quiet"); }

// CHECK-DAG: passes over entry/real in real: 'arg1' has type 'double'
// CHECK-DAG: 'sum ret at real' passes over entry/real in real: the result is void
void real(int a, double b) {}

// CHECK-DAG: passes over entry/opted_out in opted_out: the function is no_profile_instrument
__attribute__((no_profile_instrument_function)) void opted_out(int a, int b) {}
