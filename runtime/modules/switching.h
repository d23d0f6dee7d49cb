/* Switching the records of `standby` rules from inside: by TALLY_ON, by the rules `on` and `off`,
 * and, as a module is loaded, by all that was asked before. */
#ifndef TALLY_MODULES_SWITCHING_H
#define TALLY_MODULES_SWITCHING_H

#include "modules/module.h"

void tally_switching_attach(struct tally_shared *shared);
/* Only a live file gets room for requests from outside. */
void tally_switching_create(bool live);

/* Takes in a module's switches and the patterns of its rules. All matching is done here, since a
 * regex calls malloc; so call this from the module's constructor. */
void tally_switching_add(struct tally_module_state *state);

/* Carries out a probe of TALLY_OP_ON or TALLY_OP_OFF. */
void tally_switching_fire(struct tally_module_state *state, uint32_t probe);

/* For the process's end, as until then a library may bring what a rule's pattern selects. */
void tally_switching_warn_of_vain_rules(void);

/* A child's cells start from zero, so the first notes what is on and the second sets that again. */
void tally_switching_before_fork(void);
void tally_switching_after_fork(void);

#endif
