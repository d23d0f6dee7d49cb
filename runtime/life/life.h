/* What the files of life/ share. The folders below it call only what core/process.h declares. */
#ifndef TALLY_LIFE_LIFE_H
#define TALLY_LIFE_LIFE_H

#include "core/process.h"

extern TALLY_HIDDEN bool tally_constructed; /* this copy's constructor has begun */

/* Does nothing but make the linker take api.c. */
TALLY_HIDDEN void tally_api_anchor(void);

/* Writes the last dump, unless another copy has. */
void tally_process_end(void);

void tally_fork_handler(void);

/* Finds libc's exec, _exit and daemon. A later moment may be a signal handler. */
void tally_departure_prepare(void);

#endif
