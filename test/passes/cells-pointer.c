/* Updates with no call between them share one load of the address of the thread's cells.
 *
 * RUN: tally cc --rules='count block:*; set optimize=off' -O2 -S -emit-llvm %s -o - | FileCheck %s
 */

/* CHECK-LABEL: define {{.*}} @choose(
 * CHECK: load {{.*}} @__tally.shard
 * CHECK-NOT: load {{.*}} @__tally.shard
 * CHECK: ret void
 */
void choose(int which, volatile int *out) {
  if (which > 3)
    out[0] = 1;
  else if (which < 0)
    out[1] = out[2];
}
