// What the runtime cannot keep, the dump names.
// RUN: rm -rf %t && mkdir %t && cd %t && %with_fake_clock %s -o p
// RUN: notes() { tally merge $1.tally -o - | grep ^note | cut -f2,3 | xargs; }
// RUN: run() { TALLY_FILE=$1.tally ./p $1; }

#include "fake_clock.h"
#include "work.h"

#include <signal.h>

// Six handlers inside each other, each of which interrupts the runtime: four have stacks of their
// own, and the fifth's two calls are dropped, so that it reads no clock and no sixth comes.
// RUN: run signals && test "$(notes signals)" = 'nested-signals 2'
// RUN: test $(tally get handler signals.tally) = 4
static int signals_left;

static void interrupt(void) {
  sigset_t blocked;
  sigprocmask(SIG_SETMASK, NULL, &blocked);
  if (!sigismember(&blocked, SIGUSR1) && signals_left-- > 0) {
    on_clock = NULL;
    raise(SIGUSR1);
  }
}

static void handle(int number) {
  on_clock = interrupt;
  tally_begin("handler");
  on_clock = NULL;
  tally_end("handler");
}

static void signals(void) {
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = handle, .sa_flags = SA_NODEFER}, NULL);
  signals_left = 6;
  on_clock = interrupt;
  tally_begin("outer");
  tally_end("outer");
}

// A stack holds 16,383 frames, so 7 of 16,390 timers only count their calls.
// RUN: run deep && test "$(notes deep)" = 'too-deep 7'
// RUN: test "$(tally get even deep.tally) $(tally get odd deep.tally)" = '8195 8195'
static void deep(void) {
  for (int i = 0; i < 16390; i++)
    tally_begin(i % 2 ? "odd" : "even");
}

// The 30 ns before the inner timer are kept, and the 500 after it are missing.
// RUN: TALLY_LIVE=1 exits 137 run killed && test "$(notes killed)" = 'killed 1 killed-in-timer 1'
// RUN: test $(tally get outer killed.tally --field self_ns) = 30
static void killed(void) {
  tally_begin("outer");
  SPEND(30);
  tally_begin("inner");
  tally_end("inner");
  SPEND(500);
  raise(SIGKILL);
}

// Two objects with different rules: each counts what it was built for.
// RUN: echo 'int first(void) { return 0; }' > first.c
// RUN: echo 'int first(void); int main(void) { return first(); }' > main.c
// RUN: tally cc --rules='count first' -c first.c && tally cc --rules='count main' main.c first.o -o mixed
// RUN: TALLY_FILE=mixed.tally ./mixed && test "$(notes mixed) $(tally get entry mixed.tally)" = 'mixed-rules 1 2'

int main(int argc, char **argv) {
  CASE("signals") signals();
  CASE("deep") deep();
  CASE("killed") killed();
}
