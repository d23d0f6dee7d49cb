/* Breakdowns whose keys are known only at run time: by value, text, thread and the like. */
#ifndef TALLY_MODULES_KEYED_H
#define TALLY_MODULES_KEYED_H

#include "modules/module.h"

/* The probe's name, with the key's text after it if it has one. NULL on failure. `sp` is as for
 * tally_stack_enter. */
struct tally_label *tally_keyed_label(struct tally_module_state *state, uint32_t probe, int64_t key,
                                      uintptr_t sp);

#endif
