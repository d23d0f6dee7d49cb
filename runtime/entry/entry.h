/* What the entry points share. Any of them may be the first call of a process, from a signal
 * handler, from inside malloc, before constructors or after destructors. */
#ifndef TALLY_ENTRY_ENTRY_H
#define TALLY_ENTRY_ENTRY_H

#include "life/start.h"
#include "modules/module.h"

/* In the archive this is protected, so that a library which links it binds to its own copy and
 * keeps no other library from unloading. */
#define TALLY_EXPORT __attribute__((visibility(TALLY_VISIBILITY_)))

static inline struct tally_module_state *tally_ready_module(struct tally_module *module) {
  return tally_ready() ? tally_module_state(module) : NULL;
}

#endif
