#include "os/pool.h"

#include "common/atomics.h"
#include "os/os.h"

enum { ALIGNMENT = 16, SMALLEST_CHUNK = 1 << 18, LARGEST_EXTRA = 1 << 24 };

struct tally_pool_chunk {
  _Alignas(ALIGNMENT) struct tally_pool_chunk *older;
  size_t size, used;
};

void *tally_pool_take(struct tally_pool *pool, size_t size) {
  size = (size + ALIGNMENT - 1) & -(size_t)ALIGNMENT;
  struct tally_pool_chunk *chunk = pool->newest;
  if (!chunk || chunk->size - chunk->used < size) {
    size_t extra = !chunk ? SMALLEST_CHUNK : chunk->size;
    size_t chunk_size = size + (extra < LARGEST_EXTRA ? extra : LARGEST_EXTRA);
    if (!(chunk = tally_os_map(chunk_size)))
      return NULL;
    *chunk = (struct tally_pool_chunk){pool->newest, chunk_size, sizeof *chunk};
    TALLY_PUBLISH(pool->newest, chunk);
  }
  chunk->used += size;
  return (char *)chunk + chunk->used - size;
}

void tally_pool_free(struct tally_pool *pool) {
  while (pool->newest) {
    struct tally_pool_chunk *chunk = pool->newest;
    pool->newest = chunk->older;
    tally_os_unmap(chunk, chunk->size);
  }
}
