// Timers cannot follow a switch of stacks. Calls stay exact, and the dump says that times are not.
// REQUIRES: glibc
// RUN: rm -rf %t && mkdir %t && cd %t && env RULES='time turn' %modes cc p %s
// RUN: %each --work 200 --note cut-short p
// RUN: env TALLY_FILE=out.tally ./p.atomic && test $(tally get time/turn out.tally) = 200

#include "work.h"

#include <ucontext.h>

static ucontext_t contexts[2];

void turn(int self) {
  work(3);
  swapcontext(&contexts[self], &contexts[!self]);
}

static void fiber(void) {
  for (;;)
    turn(1);
}

int main(void) {
  static char stack[1 << 16];
  getcontext(&contexts[1]);
  contexts[1].uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&contexts[1], fiber, 0);
  for (int i = 0; i < 100; i++)
    turn(0);
}
