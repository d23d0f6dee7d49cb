// RUN: %counts %s | %rows %s
// RULE: req/allocs = pulse call:malloc; req/bytes = pulse arg0 at call:malloc
// RULE: req/open = gauge 1 at call:malloc capacity 3; req/open = gauge -1 at call:free
// RULE: req = tick exit:handle
// RULE: context handle; event arg0 at call:malloc; event main
#include <stdlib.h>

static void *blocks[3];
static int used;

static void handle(int allocations, int frees) {
  while (allocations--)
    blocks[used++] = malloc(8);
  while (frees--)
    free(blocks[--used]);
}

int main(void) {
  handle(0, 0);
  handle(3, 1);
  handle(1, 2);
  handle(0, 0);
  return 0;
}

// CHECK-DAG: req/allocs count=4 sum=4 0..0:2 1..1:1 3..3:1
// CHECK-DAG: req/bytes count=4 sum=32 0..0:2 8..11:1 24..31:1
// CHECK-DAG: req/open level=1 max=3 mean={{1(\.0)?}} capacity=3
// CHECK-DAG: event/call/malloc [fn=handle] count=4 sum=32
// CHECK-DAG: event/entry/main count=1 sum=0
