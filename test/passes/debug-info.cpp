// The object keeps no more debug information than was asked for, though the rules need it.
// RUN: echo 'hist box->size at weigh if box->kind==Large; count switch:*' > %t.rules
// RUN: tally c++ --rules-file=%t.rules -O2 -S %s -o - | FileCheck %s --check-prefix=NONE
// RUN: tally c++ --rules='hist box->size at weigh late' -O2 -S %s -o - | FileCheck %s --check-prefix=NONE
// RUN: tally c++ --rules-file=%t.rules -O2 -gline-tables-only -S %s -o - \
// RUN:   | FileCheck %s --check-prefix=LINES --implicit-check-not=DW_TAG_member
// RUN: tally c++ --rules-file=%t.rules -O2 -g -S %s -o - \
// RUN:   | FileCheck %s --check-prefix=FULL --implicit-check-not=never_used
// NONE-NOT: {{\.debug_|\.loc[^a]}}
// NONE: __tally_
// NONE-NOT: {{\.debug_|\.loc[^a]}}
// LINES: .loc
// FULL: DW_TAG_member

// A file in which no rule applies is the same as without Tally.
// RUN: tally c++ --rules='hist box->size at absent' -O2 -c %s -o %t.with.o
// RUN: tally c++ -O2 -c %s -o %t.without.o
// RUN: cmp %t.with.o %t.without.o

enum { Large = 2 };
struct Unused {
  int never_used;
};
struct Box {
  int kind, size;
};

int weigh(Box *box) {
  int total = 0;
  for (int i = 0; i < box->size; i++)
    total += box[i].kind;
  return total;
}
