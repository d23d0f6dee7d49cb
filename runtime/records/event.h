/* Events: summed by name and context, and written to the full log. */
#ifndef TALLY_RECORDS_EVENT_H
#define TALLY_RECORDS_EVENT_H

#include "core/label.h"
#include "tally_abi.h"

/* `op` is a TALLY_OP_EVENT_ and says what `bits` holds. `sp` is as for tally_stack_enter. */
void tally_event_record(struct tally_label *label, enum tally_op op, uint64_t bits, uintptr_t sp);

#endif
