#include "core/heap.h"

#include "core/process.h"
#include "os/pool.h"

static struct tally_pool *heap;

void tally_heap_attach(struct tally_shared *shared) {
  heap = tally_shared_take(shared, sizeof *heap);
}

void *tally_allocate(size_t size) {
  void *memory = tally_pool_take(heap, size);
  if (!memory)
    tally_note(TALLY_NOTE_NO_MEMORY);
  return memory;
}
