/* What both the C API and compiled probes come down to: one op on one name. */
#ifndef TALLY_RECORDS_ACTION_H
#define TALLY_RECORDS_ACTION_H

#include "records/label.h"
#include "tally_abi.h"

/* Does nothing if `label` is NULL. `sp` is the entry point's TALLY_CALLER_SP. */
void tally_act(enum tally_op op, struct tally_label *label, int64_t value, uint32_t split,
               uintptr_t sp);

/* Opens an explicit timer, or with a `value` a context. */
void tally_act_open(struct tally_label *label, const char *value, uintptr_t sp);
/* `kind` is TALLY_TOKEN_CONTEXT or 0. */
void tally_act_close(const struct tally_label *label, uint64_t kind, uintptr_t sp);

#endif
