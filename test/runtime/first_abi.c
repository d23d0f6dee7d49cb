// An object of ABI version 1 still counts: its table is not packed, and its descriptor is shorter.
// This is such a module written out, with the layout of that version. Its record is also one of
// today's.
// RUN: rm -rf %t && mkdir %t && cd %t && %modes cc p %s
// RUN: for live in 0 1; do \
// RUN:   TALLY_LIVE=$live TALLY_FILE=out.tally ./p.sharded; not grep ^note out.tally; \
// RUN:   test $(tally get entry/work out.tally) = 111 && test $(grep -cP '^count\told/1\t110\b' out.tally) = 1; \
// RUN: done

#include "work.h"

#define NAMES "\0entry/work\0old/1"

struct probe {
  uint64_t owner, capacity;
  uint32_t name, text, file, line, sites, slot;
  uint8_t op, key, flags, unused[5];
};

static const struct table {
  uint32_t abi_version, size;
  uint64_t identity, rules_hash;
  uint32_t update, buckets, cell_count, slot_count, arrays[5][2];
  struct probe probes[2];
  char strings[sizeof NAMES];
} table = {1,
           sizeof table,
           1,
           0,
           1,
           2,
           1,
           1,
           {{80, 2}, {0, 0}, {0, 0}, {0, 0}, {176, sizeof NAMES}},
           {{.name = 1}, {.name = 12}},
           NAMES};

static int64_t fallback[1];
static struct module {
  const struct table *table;
  int64_t *cells, *fallback;
  void *targets, *state;
  uintptr_t beyond[2];
} module = {&table, fallback, fallback, NULL, NULL, {5, 5}};
static __thread struct shard {
  int64_t *cells;
  uintptr_t attached;
} shard = {fallback, 0};

void __tally_register(struct module *module);
void __tally_attach(struct module *module, struct shard *shard);

int main(void) {
  __tally_register(&module);
  __tally_attach(&module, &shard);
  REQUIRE(shard.attached && shard.cells != fallback && module.beyond[0] + module.beyond[1] == 10);
  *module.cells += 100;
  *shard.cells += 10;
  work(3);
}
