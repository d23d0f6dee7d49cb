// The real clock: ten levels around one sleep take at least the sleep and at most the whole run.
// RUN: rm -rf %t && mkdir %t && cd %t && env RULES='time nest' %modes cc p %s
// RUN: env TALLY_FILE=out.tally ./p.sharded && total=$(tally get time/nest out.tally --field total_ns)
// RUN: test $(tally get time/nest out.tally) = 10 && test $total -ge 100000000
// RUN: test $total -le $(grep -P '^meta\telapsed_ns' out.tally | cut -f3)
// RUN: grep -P '^timer\ttime/nest\t.*cost_ns=[1-9]' out.tally

#include <unistd.h>

void nest(int depth) {
  if (depth > 1)
    nest(depth - 1);
  else
    usleep(100000);
}

int main(void) { nest(10); }
