// RUN: rm -rf %t && mkdir %t && cd %t && %with_api %s -o p

#include "work.h"

#include <math.h>
#include <pthread.h>

// The dump and the full log agree, to the last digit.
// RUN: env TALLY_FILE=values.tally TALLY_EVENTS=values.log ./p values | grep -x 'log 1'
// RUN: %records event values.tally | %exactly VALUES %s && %records event values.log | %exactly VALUES %s
// VALUES: huge count:1 sum:18446744073709551615 min:18446744073709551615 max:18446744073709551615
// VALUES: mixed count:2 sum:9223372036854775807 min:-1 max:9223372036854775808
// VALUES: n fn=a;b count:1 sum:-9007199254740993 min:-9007199254740993 max:-9007199254740993
// VALUES: n fn=a;b fn=inner 2 count:2 sum:7 min:3 max:4
// VALUES: real count:2 sum:0.30000000000000004 min:0.1 max:0.2
// VALUES: tiny count:1 sum:-5e-324 min:-5e-324 max:-5e-324
//
// A filter keeps an event's context, and an echo shows it.
// RUN: env TALLY_FILE=some.tally TALLY_EVENTS=some.log TALLY_EVENTS_MATCH=n TALLY_EVENTS_ECHO='re:^(n|real)$' \
// RUN:   ./p values 2>&1 > /dev/null | FileCheck %s --check-prefix=ECHO --match-full-lines
// RUN: %records event some.tally | %exactly SOME %s && %records event some.log | %exactly SOME %s
// SOME: n fn=a;b count:1 {{.*}}
// SOME: n fn=a;b fn=inner 2 count:2 {{.*}}
// ECHO: tally: real = 0.1
// ECHO-NEXT: tally: real = 0.2
// ECHO-NEXT: tally: n = 3 [fn=a;b, fn=inner 2]
// RUN: env TALLY_FILE= TALLY_EVENTS_MATCH='re:(' ./p values 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: tally: warning: TALLY_EVENTS_MATCH is malformed
// BAD: log 0
static void values(void) {
  printf("log %d\n", tally_events_enabled());
  tally_event("real", 0.1);
  tally_event("real", 0.2);
  tally_event("tiny", -5e-324);
  tally_event_uint("huge", UINT64_MAX);
  tally_event_uint("mixed", UINT64_C(1) << 63);
  tally_event_int("mixed", -1);
  tally_push("fn", "a;b");
  tally_pushf("fn", "inner %d", 2);
  tally_event_int("n", 3);
  tally_event_uint("n", 4);
  tally_pop("fn");
  tally_event_int("n", -9007199254740993);
  tally_pop("fn");
}

// Each thread has its own contexts, each process its own log, and full buffers lose nothing.
// RUN: env TALLY_FILE=many.tally TALLY_EVENTS=many.log ./p many
// RUN: %records event many*.log | %exactly MANY %s && test $(ls many*.log | wc -l) = 2
// MANY: e process=child count:1 sum:1 min:1 max:1
// MANY: e thread=0 count:10000 sum:49995000 min:0 max:9999
// MANY: e thread=1 count:10000 sum:49995000 min:0 max:9999
//
// What a full disk drops is counted, and the log stays readable.
// RUN: env TALLY_FILE=full.tally TALLY_EVENTS=full.log prlimit --fsize=100000 ./p many 2> err
// RUN: test $(grep -c 'cannot write' err) = 1 && test $(tally get e full.tally) = 20000
// RUN: test $(($(tally get e full.log) + $(grep log-dropped full.tally | cut -f3))) = 20000
static void *emit(void *number) {
  tally_pushf("thread", "%ld", (long)number);
  for (int i = 0; i < 10000; i++)
    tally_event_int("e", i);
  return NULL;
}

static void many(void) {
  pthread_t threads[2];
  pid_t child = fork();
  if (child == 0) {
    tally_push("process", "child");
    tally_event_int("e", 1);
    return;
  }
  await_child(child);
  for (long i = 0; i < 2; i++)
    REQUIRE(pthread_create(&threads[i], NULL, emit, (void *)i) == 0);
  for (int i = 0; i < 2; i++)
    pthread_join(threads[i], NULL);
}

// The next program in a process does not overwrite the log, and a failed exec does not end it.
// RUN: env TALLY_FILE= TALLY_EVENTS=exec.log ./p exec
// RUN: test "$(tally get e exec.log) $(tally get real exec.*.log)" = '2 2'
// RUN: test $(grep -c ^end exec.log) = 1
static void exec(char *self) {
  tally_event_int("e", 1);
  execl("/no/such/program", "program", NULL);
  tally_event_int("e", 1);
  execl(self, self, "values", NULL);
}

// RUN: env TALLY_FILE=odd.tally ./p odd && grep ^note odd.tally | FileCheck %s --check-prefix=ODD
// RUN: test "$(tally get nan odd.tally) $(tally get deep odd.tally)" = '2 1'
// RUN: %records event odd.tally | grep '^deep.* depth=254 depth=299 count'
// ODD-DAG: unmatched-pop 1
// ODD-DAG: not-a-number 1
// ODD-DAG: contexts 44
static void odd(void) {
  tally_pop("never pushed");
  tally_event("nan", NAN);
  tally_event("nan", 1);
  for (int depth = 0; depth < 300; depth++)
    tally_pushf("depth", "%d", depth);
  tally_event_int("deep", 1);
}

int main(int argc, char **argv) {
  CASE("values") values();
  CASE("many") many();
  CASE("exec") exec(argv[0]);
  CASE("odd") odd();
}
