/* What scope.c offers besides its entry points. `sp` is the entry point's TALLY_CALLER_SP. */
#ifndef TALLY_RECORDS_SCOPE_H
#define TALLY_RECORDS_SCOPE_H

#include "records/stack.h"

/* tally_begin and tally_end. */
void tally_scope_begin_named(struct tally_label *label, uintptr_t sp);
void tally_scope_end_named(const struct tally_label *label, uintptr_t sp);

/* tally_push and tally_pop. They do nothing if `key` is NULL. */
void tally_scope_push(struct tally_label *key, const char *value, uintptr_t sp);
void tally_scope_pop(const struct tally_label *key, uintptr_t sp);

/* Measures what a timer costs, with a stack that has none open. */
void tally_scope_calibrate(struct tally_stack *stack);

#endif
