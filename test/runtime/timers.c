// Exact trees against a fake clock, through the C API.
// RUN: rm -rf %t && mkdir %t && cd %t && %with_fake_clock %s -funwind-tables -o p
// Each case runs on the general path, and then on the fast one that most processors take.
// RUN: once() { rm -f $1*.tally; TALLY_FILE=$1.tally ./p $1; %records timer $1*.tally | %exactly $2 %s; }
// RUN: run() { NO_COUNTER=1 once $1 $2; once $1 $2; }

#ifdef REAL_CLOCK
#define SPEND(ns) ((void)(ns))
#else
#include "fake_clock.h"
#endif
#include "work.h"

#include <pthread.h>
#include <setjmp.h>

#define APART __attribute__((noinline)) static

APART void leaf(const char *name, int ns) {
  TALLY_SCOPE(name);
  SPEND(ns);
}

// RUN: run tree TREE && not grep ^note tree.tally
// TREE: a calls:2 total_ns:64 self_ns:2
// TREE: a>b calls:4 total_ns:22 self_ns:22
// TREE: a>c calls:2 total_ns:40 self_ns:0
// TREE: a>c>b calls:2 total_ns:40 self_ns:40
//
// The full log holds the same tree.
// RUN: env TALLY_FILE= TALLY_EVENTS=tree.log ./p tree && %records timer tree.log | %exactly TREE %s
static void *tree(void *unused) {
  tally_begin("a");
  SPEND(1);
  leaf("b", 5);
  leaf("b", 6);
  tally_begin("c");
  leaf("b", 20);
  tally_end("c");
  tally_end("a");
  SPEND(1000);
  return unused;
}

// Threads merge by path, and a thread's end closes what it left open.
// RUN: run threads THREADS
// THREADS: a calls:2 total_ns:64 self_ns:2
// THREADS: a>b calls:4 total_ns:22 self_ns:22
// THREADS: a>c calls:2 total_ns:40 self_ns:0
// THREADS: a>c>b calls:2 total_ns:40 self_ns:40
// THREADS: left calls:2 total_ns:14 self_ns:14
static void *tree_and_leave(void *unused) {
  tree(NULL);
  tally_begin("left");
  SPEND(7);
  return unused;
}

// Recursion counts its time once, at any depth.
// RUN: run recursion RECURSION && not grep ^note recursion.tally
// RECURSION: begun calls:100000 total_ns:9 self_ns:0
// RECURSION: begun>leaf calls:1 total_ns:9 self_ns:9
// RECURSION: even calls:1 total_ns:150100 self_ns:1
// RECURSION: even>odd calls:50000 total_ns:150099 self_ns:100000
// RECURSION: even>odd>even calls:49999 total_ns:49999 self_ns:49999
// RECURSION: even>odd>leaf calls:1 total_ns:100 self_ns:100
// RECURSION: self calls:10 total_ns:100 self_ns:100
// RUN: test $(tally get even recursion.tally --field total_ns) = 150100
APART void self(int depth) {
  TALLY_SCOPE("self");
  if (depth > 1)
    self(depth - 1);
  else
    SPEND(100);
}

APART void alternate(int depth) {
  TALLY_SCOPE(depth % 2 ? "odd" : "even");
  if (depth < 99999)
    alternate(depth + 1);
  else
    leaf("leaf", 100);
  SPEND(1 + depth % 2);
}

static void recursion(void) {
  self(10);
  alternate(0);
  for (int i = 0; i < 100000; i++)
    tally_begin("begun");
  leaf("leaf", 9);
  for (int i = 0; i < 100000; i++)
    tally_end("begun");
  SPEND(1000);
}

// This file's setjmp is not bracketed by the pass, so the next timer finds out from the stack.
// Without -funwind-tables, a function that never returns takes no stack on 32-bit Arm.
// RUN: run longjmp LONGJMP && not grep ^note longjmp.tally
// LONGJMP: outer calls:1 total_ns:3000005 self_ns:0
// LONGJMP: outer>one calls:1000000 total_ns:3000000 self_ns:1000000
// LONGJMP: outer>one>two calls:1000000 total_ns:2000000 self_ns:1000000
// LONGJMP: outer>one>two>three calls:1000000 total_ns:1000000 self_ns:1000000
// LONGJMP: outer>then calls:1 total_ns:5 self_ns:5
static jmp_buf catcher;

APART void three(void) {
  TALLY_SCOPE("three");
  SPEND(1);
  longjmp(catcher, 1);
}

APART void one_and_two(void) {
  TALLY_SCOPE("one");
  SPEND(1);
  TALLY_SCOPE("two");
  SPEND(1);
  three();
}

static void jumps(void) {
  TALLY_SCOPE("outer");
  for (volatile int i = 0; i < 1000000; i++)
    if (setjmp(catcher) == 0)
      one_and_two();
  TALLY_SCOPE("then");
  SPEND(5);
}

// Timers that are open at a snapshot, a reset, a fork or the end are charged up to then.
// RUN: run open OPEN && %records timer snapshot.tally | %exactly SNAPSHOT %s
// SNAPSHOT: a calls:1 total_ns:11 self_ns:1
// SNAPSHOT: a>b calls:1 total_ns:10 self_ns:10
// OPEN: a calls:0 total_ns:11100 self_ns:1000
// OPEN: a>b calls:0 total_ns:10100 self_ns:10100
static void open_timers(void) {
  tally_begin("a");
  SPEND(1);
  tally_begin("b");
  SPEND(10);
  tally_dump("snapshot.tally");
  SPEND(50);
  tally_reset();
  SPEND(100);
  pid_t child = fork();
  if (child == 0) {
    SPEND(10000);
    return;
  }
  await_child(child);
  tally_end("b");
  SPEND(1000);
}

// A timer that is begun in one scope and ended in another outlives both.
// RUN: run overlap OVERLAP && not grep ^note overlap.tally
// OVERLAP: phase calls:0 total_ns:110 self_ns:10
// OVERLAP: phase>stop calls:1 total_ns:100 self_ns:100
// OVERLAP: start calls:1 total_ns:1 self_ns:0
// OVERLAP: start>phase calls:1 total_ns:1 self_ns:1
// OVERLAP: stop calls:0 total_ns:1000 self_ns:1000
APART void start_phase(void) {
  TALLY_SCOPE("start");
  tally_begin("phase");
  SPEND(1);
}

APART void stop_phase(void) {
  TALLY_SCOPE("stop");
  SPEND(100);
  tally_end("phase");
  SPEND(1000);
}

// RUN: run unmatched UNMATCHED && tally show unmatched.tally 2>&1 | FileCheck %s --check-prefix=NOTES
// UNMATCHED: a calls:1 total_ns:11 self_ns:1
// UNMATCHED: a>b calls:1 total_ns:10 self_ns:10
// NOTES-DAG: 2 calls of tally_end matched no open timer
// NOTES-DAG: 1 timer or context was still open
static void unmatched(void) {
  tally_begin("a");
  tally_end("stranger");
  SPEND(1);
  tally_begin("b");
  SPEND(10);
  tally_end("a");
  SPEND(100);
  tally_end("b");
}

// Past the limit of depth, calls and self times are still exact by name.
// RUN: env TALLY_FILE=deep.tally ./p deep && grep -P '^note\ttimer-paths' deep.tally
// RUN: test "$(tally get t2999 deep.tally) $(tally get t2999 deep.tally --field self_ns)" = '1 1'
// RUN: test $(tally get other deep.tally --field total_ns) = $((3000 - 2048))
static void deep(void) {
  for (int i = 0; i < 3000; i++) {
    char name[16];
    sprintf(name, "t%d", i);
    tally_begin(name);
    SPEND(1);
  }
}

// The real clock gives the same paths and calls.
// RUN: %with_api %s -funwind-tables -DREAL_CLOCK -o real && calls() { %records timer $1 | grep -v calls:0 | cut -d' ' -f1,2; }
// RUN: for case in tree threads recursion longjmp overlap unmatched; do TALLY_FILE=real.out ./real $case && \
// RUN:   diff <(calls $case.tally) <(calls real.out) && \
// RUN:   diff <(sed -n /^note/p $case.tally) <(sed -n /^note/p real.out) || exit 1; done
int main(int argc, char **argv) {
  CASE("tree") tree(NULL), tree(NULL);
  CASE("threads") for (int i = 0; i < 2; i++) {
    pthread_t thread;
    REQUIRE(!pthread_create(&thread, NULL, tree_and_leave, NULL) && !pthread_join(thread, NULL));
    SPEND(1000);
  }
  CASE("recursion") recursion();
  CASE("longjmp") jumps();
  CASE("open") open_timers();
  CASE("overlap") start_phase(), SPEND(10), stop_phase(), SPEND(10000);
  CASE("unmatched") unmatched();
  CASE("deep") deep();
}
