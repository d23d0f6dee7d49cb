// Fields, elements and pointers in C, and the hits that are left out.
// RUN: %counts %s | %rows %s
// RUN: tally show %t.work | FileCheck %s --check-prefix=REPORT
// RULE: a/arrow = sum t->size at lookup; a/raw = sum arg0->size at call:lookup
// RULE: a/chain = sum t->next->size at lookup; a/guarded = sum t&&t->next?t->next->size:100 at lookup
// RULE: a/tested = sum t->size at lookup if t
// RULE: b/bits = sum t->small*1000+t->negative at inspect; b/wide = sum t->wide>>36 at inspect
// RULE: b/anonymous = sum t->low+t->whole at inspect; b/byte = sum t->byte at inspect
// RULE: b/grid = sum t->grid[1][i] at inspect; b/star = sum *t->counter+(*t).pairs[1].y at inspect
// RULE: c/registers = sum p.x*100+int(p.weight)*10+p.y at exit:by_value
// RULE: c/memory = sum big.words[7] at exit:by_value; c/call = sum p.y+big.words[7] at call:by_value
// RULE: c/small = sum ret.y at by_value; c/large = sum ret.words[0] at call:make_big
// RULE: c/pointer = sum ret->size at successor
// RULE: d/grown = sum t->size-before(t->size) at exit:grow; d/call = sum before(t->size) at call:grow
// RULE: d/null = sum before(t->next->size) at exit:grow
// RULE: e/extern = sum arg0->tm_year at call:timegm; e/result = sum ret->tm_year at call:gmtime
#include <time.h>

struct pair {
  int x;
  float weight;
  short y;
};
struct big {
  long words[8];
};
typedef struct table {
  long size;
  struct table *next;
  unsigned small : 3;
  int negative : 7;
  unsigned long long wide : 40;
  union {
    int whole;
    struct {
      unsigned short low, high;
    };
  };
  unsigned char byte;
  int grid[2][3], *counter;
  struct pair pairs[2];
} table;

static int lookup(const table *t) { return t != 0; }
static void inspect(table *t, int i) {}
static table *successor(table *t) { return t->next; }
static void grow(table *t) { t->size += 5; }
static struct big make_big(long seed) { return (struct big){{seed}}; }
static struct pair by_value(struct pair p, struct big big) {
  p.y = 9;
  big.words[7] = 0;
  return p;
}

int main(void) {
  int counter = 40;
  table last = {.size = 3}, first = {10, &last, 5, -20, 15ULL << 36, {0x10002}, 200};
  first.grid[1][2] = 77;
  first.counter = &counter;
  first.pairs[1].y = 2;
  lookup(&first);
  lookup(&last);
  lookup(0);
  inspect(&first, 2);
  by_value((struct pair){1, 2.5F, 3}, (struct big){.words[7] = 60});
  make_big(11);
  successor(&first);
  successor(&last);
  grow(&first);
  grow(&last);
  struct tm day = {.tm_year = 99, .tm_mday = 1};
  time_t moment = timegm(&day);
  const struct tm *again = gmtime(&moment);
  return again->tm_mday != 1;
}

// CHECK: a/arrow 13
// CHECK-NEXT: a/arrow:left-out/null-pointer 1
// CHECK-NEXT: a/chain 3
// CHECK-NEXT: a/chain:left-out/null-pointer 2
// CHECK-NEXT: a/guarded 203
// CHECK-NEXT: a/raw 13
// CHECK-NEXT: a/raw:left-out/null-pointer 1
// CHECK-NEXT: a/tested 13
// CHECK-NEXT: b/anonymous 65540
// CHECK-NEXT: b/bits 4980
// CHECK-NEXT: b/byte 200
// CHECK-NEXT: b/grid 77
// CHECK-NEXT: b/star 42
// CHECK-NEXT: b/wide 15
// A struct that is passed by value is as it was on entry.
// CHECK-NEXT: c/call 63
// CHECK-NEXT: c/large 11
// CHECK-NEXT: c/memory 60
// CHECK-NEXT: c/pointer 3
// CHECK-NEXT: c/pointer:left-out/null-pointer 1
// CHECK-NEXT: c/registers 123
// CHECK-NEXT: c/small 9
// CHECK: d/call 13
// CHECK-NEXT: d/grown 10
// CHECK-NEXT: d/null 3
// CHECK-NEXT: d/null:left-out/null-pointer 1
// CHECK-NEXT: e/extern 99
// CHECK-NEXT: e/result 99

// REPORT: 2 hits were left out of 'a/chain', because a pointer was null
