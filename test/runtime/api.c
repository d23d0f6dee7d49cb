// Counters, histograms, gauges and pulses through the C API, from gcc.
// RUN: rm -rf %t && mkdir %t && cd %t && %with_api %s -o p
// RUN: run() { TALLY_FILE=$1.tally ./p $1 && %records $2 $1*.tally | %exactly $3 %s; }
//
// With TALLY_DISABLE, nothing is left to link and no variable becomes unused.
// RUN: compilers=(gcc %clang); if has c++; then compilers+=('g++ -xc++' '%clangxx -xc++'); fi
// RUN: for compiler in "${compilers[@]}"; do \
// RUN:   $compiler -DTALLY_DISABLE -Wall -Wextra -pedantic -Werror -I%build/include \
// RUN:     %S/Inputs/disabled.c -o disabled && ./disabled && \
// RUN:   $compiler -Wall -Wextra -pedantic -Werror -I%build/include -c %S/Inputs/disabled.c \
// RUN:   || exit 1; done

#include "work.h"

#include <pthread.h>

// RUN: run counts count COUNTS
// COUNTS: back value:9223372036854775806
// COUNTS: big value:9007199254740993
// COUNTS: negative value:-3
// COUNTS: over value:9223372036854775807
// COUNTS: size=8/x value:4
// RUN: test $(grep -c overflow=1 counts.tally) = 1 && grep -P '^note\tbad-name\t3$' counts.tally
static void counts(void) {
  tally_count("big", (INT64_C(1) << 53) + 1);
  tally_count_rated("negative", -3, TALLY_FIDELITY_FREE);
  tally_count("size=8/x", 1);
  tally_countf(3, "size=%d/%s", 8, "x");
  tally_count("over", INT64_MAX);
  tally_count("over", 1);
  tally_count("back", INT64_MAX);
  tally_count("back", 1);
  tally_count("back", -2);
  tally_count(NULL, 1);
  tally_count("", 1);
  tally_countf(1, "%2000000d", 1);
}

// RUN: env TALLY_FILE=names.tally ./p names && grep -F 'a\tb\n\\\x1b\xff\xc2\x80é' names.tally
// RUN: test $(tally get "$(printf 'a\tb\n\\\033\377\302\200é')" names.tally) = 1
// RUN: test $(tally get $(printf %%0999d 7) names.tally) = 2
// RUN: test $(tally get "$(printf '%%020d\t%%020d\177' 1 2)" names.tally) = 3
// RUN: test $(tally get many names.tally) = 30000
static void names(void) {
  tally_count("a\tb\n\\\033\377\302\200é", 1);
  tally_countf(2, "%0999d", 7);
  tally_countf(3, "%020d\t%020d\177", 1, 2);
  for (int i = 0; i < 30000; i++)
    tally_countf(1, "many/%d", i % 20000);
}

// A reset forgets extremes too.
// RUN: run hist hist HIST
// HIST: h count:4 sum:9 min:-5 max:9 buckets:{{\[\[}}-5, -4, 1], [0, 0, 1], [4, 5, 1], [8, 11, 1]]
//
// Appended pieces merge to the same.
// RUN: env TALLY_FILE=pieces.tally TALLY_APPEND=1 ./p hist && %records hist pieces.tally | %exactly HIST %s
static void hist(void) {
  tally_hist("h", INT64_MIN);
  tally_hist("h", INT64_MAX);
  tally_reset();
  for (const int *value = (const int[]){0, 5, -5, 9, 1}; *value != 1; value++) {
    tally_hist("h", *value);
    tally_dump(NULL);
  }
}

// Four ticks at levels 0 (before it appears), 2, 3 and 0. The peak of 5 lies inside a tick.
// RUN: run ticks gauge GAUGES && %records hist ticks.tally | %exactly PULSES %s
// GAUGES: cpu/queue level:0 max:5 mean:1.25 capacity:3 full:1
// GAUGES: cpu/unused level:0 max:0 mean:0{{(.0)?}} capacity:8 full:0
// GAUGES: cpux/apart level:1 max:1 mean:None {{.*}}
// PULSES: cpu/deep/late count:4 sum:1 min:0 max:1 buckets:{{\[\[}}0, 0, 3], [1, 1, 1]]
// PULSES: cpu/issued count:4 sum:5 min:0 max:3 buckets:{{\[\[}}0, 0, 2], [2, 2, 1], [3, 3, 1]]
// RUN: grep -P '^note\tno-ticks\t1$' ticks.tally
static void *pulse_alone(void *unused) {
  tally_pulse("cpu/issued", 100);
  return unused;
}

static void ticks(void) {
  pthread_t thread;
  tally_capacity("cpu/unused", 8);
  tally_gauge("cpux/apart", 1);
  tally_pulse("cpu/issued", 1);
  tally_pulse("cpu/issued", 1);
  tally_tick("cpu");
  REQUIRE(!pthread_create(&thread, NULL, pulse_alone, NULL) && !pthread_join(thread, NULL));
  tally_capacity("cpu/queue", 3);
  tally_gauge("cpu/queue", 5);
  tally_gauge("cpu/queue", -3);
  tally_tick("cpu");
  tally_gauge("cpu/queue", 1);
  tally_pulse("cpu/issued", 3);
  tally_tick("cpu");
  tally_gauge("cpu/queue", -3);
  tally_pulse("cpu/deep/late", 1);
  tally_tick("cpu");
}

// A reset and a fork keep the level and restart the peak; the merge has the level once.
// RUN: run level gauge MERGED && %records gauge level.*.tally | %exactly CHILD %s
// MERGED: g level:6 max:7 mean:None capacity:20 full:0
// CHILD: g level:6 max:6 mean:None capacity:20 full:0
static void level(void) {
  tally_capacity("g", 20);
  tally_gauge("g", 10);
  tally_gauge("g", -3);
  tally_reset();
  tally_gauge("g", -3);
  pid_t child = fork();
  if (child == 0)
    tally_gauge("g", 2);
  else
    await_child(child);
}

int main(int argc, char **argv) {
  CASE("counts") counts();
  CASE("names") names();
  CASE("hist") hist();
  CASE("ticks") ticks();
  CASE("level") level();
}
