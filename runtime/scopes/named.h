/* Timers and contexts that stay open until they are closed by name. `sp` is the entry point's
 * TALLY_CALLER_SP. */
#ifndef TALLY_SCOPES_NAMED_H
#define TALLY_SCOPES_NAMED_H

#include "scopes/stack.h"

void tally_named_begin(struct tally_label *label, uintptr_t sp);
void tally_named_end(const struct tally_label *label, uintptr_t sp);

/* These do nothing if `key` is NULL. */
void tally_named_push(struct tally_label *key, const char *value, uintptr_t sp);
void tally_named_pop(const struct tally_label *key, uintptr_t sp);

#endif
