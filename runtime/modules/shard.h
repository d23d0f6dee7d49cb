/* Each thread's own cells for a module; see "Shards" in tally_abi.h. On failure these return NULL.
 */
#ifndef TALLY_MODULES_SHARD_H
#define TALLY_MODULES_SHARD_H

#include "modules/module.h"

/* The calling thread's, which passes to a later thread once this one has ended. */
int64_t *tally_shard_of_thread(struct tally_module_state *state);

/* The same, for a module of a shared library, and leaves it where that module's code looks. */
int64_t *tally_shard_for_library(struct tally_module_state *state, struct tally_module *module);

#endif
