/* What makes `by VALUE` cheap; see "Key caches" in tally_abi.h. `cell` is the probe's. */
#ifndef TALLY_MODULES_KEY_CACHE_H
#define TALLY_MODULES_KEY_CACHE_H

#include "core/label.h"

/* The cells of the key's sum, or NULL if the cache lacks it. */
uint64_t *tally_key_cache_find(const uint64_t *cell, uint64_t key);

/* Notes a miss, and gives the key a place if the probe is busy and there is room. Its sum there
 * adds to the counter `label`. */
void tally_key_cache_add(uint64_t *cell, uint64_t key, const struct tally_label *label);

#endif
