// Everyday edits to a C++ program pass the gate, and work that grew behind them does not. Every
// count follows from the 1,000 rounds in main.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: make_dump() { tally c++ --rules='count *; count loop:*; count branch:*; count call:*' \
// RUN:   "${@:2}" %s -o app && TALLY_FILE=$1.tally ./app; }
// RUN: make_dump old -O0
// RUN: gate() { tally diff old.tally "$@" --fail-above 0% --min-count 10; }
//
// Fingerprints do not depend on optimisation.
// RUN: make_dump same -O2
// RUN: diff <(grep -o 'hash=.*' old.tally | sort) <(grep -o 'hash=.*' same.tally | sort)
// A branch needs only one.
// RUN: grep -q '/true.*hash=' old.tally && exits 1 grep '/false.*hash=' old.tally
//
// RUN: make_dump edited -DEDITED
// RUN: gate edited.tally --follow-renames --all | FileCheck %s --implicit-check-not=uncertain
// CHECK-DAG: renamed: checksum{{.*}} -> digest
// CHECK-DAG: renamed: scale(int) -> scale(long)
// CHECK-DAG: renamed: Stack<int>::push{{.*}} -> Stack<long>::push
// CHECK-DAG: renamed: main::$_0{{.*}} -> main::$_1
// CHECK-DAG: renamed: main::$_1{{.*}} -> main::$_2
// CHECK-DAG: renamed: apply<main::$_0>{{.*}} -> apply<main::$_1>
// CHECK-DAG: renamed: loop/sweep{{.*}}/1 -> loop/sweep{{.*}}/2
// CHECK-DAG: renamed: branch/sweep{{.*}}/2 -> branch/sweep{{.*}}/3
// CHECK: compared: 0 changed
// CHECK: Gate passed
//
// Without the flag, nothing is compared with what has taken its name.
// RUN: exits 1 gate edited.tally > plain.txt
// RUN: FileCheck %s --check-prefix=PLAIN --implicit-check-not='{{[0-9]%  }}' < plain.txt
// PLAIN: --follow-renames pairs such records
//
// The old first lambda is now the second, which used to run more often.
// RUN: make_dump slower -DEDITED -DEXTRA=500
// RUN: exits 1 gate slower.tally --follow-renames --allow-missing --match entry \
// RUN:   | FileCheck %s --check-prefix=SLOWER
// SLOWER-DAG: entry/digest{{.*}} 1000 1500 +500 +50.00% FAIL, renamed
// SLOWER-DAG: entry/main::$_1{{.*}} 1000 1500 +500 +50.00% FAIL, renamed
// SLOWER-DAG: entry/apply<main::$_1>{{.*}} 1000 1500 +500 +50.00% FAIL, renamed
// SLOWER: Gate failed: 3 rows
//
// A dump without fingerprints has only names, counts and places to go by.
// RUN: sed -i 's/\thash=[0-9]*//' old.tally
// RUN: gate edited.tally --follow-renames --all | FileCheck %s --check-prefix=BARE
// BARE-DAG: renamed: main::$_0{{.*}} -> main::$_1{{.*}} (uncertain)
// BARE-DAG: renamed: loop/sweep{{.*}}/1 -> loop/sweep{{.*}}/2 (uncertain)
// BARE: Gate passed
// RUN: exits 1 gate slower.tally --follow-renames --allow-missing

#ifdef EDITED
#define checksum digest
using Size = long;
#else
using Size = int;
#endif
#ifndef EXTRA
#define EXTRA 0
#endif

static volatile long sink;

template <typename Element> struct Stack {
  Element top = 0;
  void push(Element element) { top += element; }
};

template <typename Function> static void apply(Function function, int argument) {
  function(argument);
}

static unsigned checksum(unsigned seed) { return seed * 31 + 7; }

static Size scale(Size size) { return size * 3; }

static void sweep(int rounds) {
#ifdef EDITED
  for (int warm = 0; warm < 3; warm++)
    sink = warm;
#endif
  for (int round = 0; round < rounds; round++)
    if (round % 4 == 0)
      sink = sink + round;
}

int main() {
#ifdef EDITED
  apply([](int start) { sink = start; }, 0);
#endif
  const auto add = [](int amount) { sink = sink + amount; };
  for (int round = 0; round < 1000 + EXTRA; round++)
    apply(add, static_cast<int>(checksum(round) & 7));
  Stack<Size> stack;
  const auto flip = [](int bits) { sink = sink ^ bits; };
  for (int round = 0; round < 2000; round++) {
    apply(flip, round);
    stack.push(scale(round));
  }
  sweep(1000);
  return 0;
}
