/* What both the C API and compiled probes come down to: one op on one name. */
#ifndef TALLY_RECORDS_ACTION_H
#define TALLY_RECORDS_ACTION_H

#include "core/label.h"
#include "tally_abi.h"

/* Does nothing if `label` is NULL. `sp` is the entry point's TALLY_CALLER_SP. */
void tally_act(enum tally_op op, struct tally_label *label, int64_t value, uint32_t split,
               uintptr_t sp);

#endif
