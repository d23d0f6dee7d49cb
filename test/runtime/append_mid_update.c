// An append may fall between a sample's sum and its count, and neither may go missing. This one
// appends after every instruction.
// REQUIRES: x86_64
// RUN: rm -rf %t && mkdir %t && cd %t && tally cc -O1 -mno-red-zone %s -o p
// RUN: TALLY_APPEND=1 TALLY_FILE=all.tally ./p
// RUN: for name in hist integer real; do \
// RUN:   test "$(tally get $name all.tally) $(tally get $name all.tally --field sum)" = '2 12'; \
// RUN: done

#include <signal.h>
#include <stddef.h>
#include <tally.h>

static void append(int signal) { tally_dump(NULL); }

static void sample(int value) {
  tally_hist("hist", value);
  tally_event_int("integer", value);
  tally_event("real", value);
}

static void toggle_single_steps(void) {
  __asm__ volatile("pushf; xorq $0x100, (%%rsp); popf" : : : "memory");
}

int main(void) {
  sigaction(SIGTRAP, &(struct sigaction){.sa_handler = append}, NULL);
  sample(5); /* a first use blocks signals */
  toggle_single_steps();
  sample(7);
  toggle_single_steps();
}
