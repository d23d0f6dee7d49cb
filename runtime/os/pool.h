/* Zeroed memory that is freed all at once or never. The host's malloc is out of bounds: probes run
 * inside it. */
#ifndef TALLY_OS_POOL_H
#define TALLY_OS_POOL_H

#include <stddef.h>

/* Starts zeroed. Not thread-safe. */
struct tally_pool {
  struct tally_pool_chunk *newest;
};

/* Aligned to 16 bytes; NULL if memory has run out. Pages cost nothing until they are touched. */
void *tally_pool_take(struct tally_pool *pool, size_t size);
void tally_pool_free(struct tally_pool *pool);

#endif
