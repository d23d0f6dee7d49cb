/* When the process's dump is written, and in which of its forms. Once the runtime has started,
 * those that act need TALLY_LOCK_OUTPUT. */
#ifndef TALLY_DUMP_DUMP_H
#define TALLY_DUMP_DUMP_H

#include "core/shared.h"

#include <stdbool.h>

void tally_dump_attach(struct tally_shared *shared);
/* Reads the environment. */
void tally_dump_create(void);
bool tally_dump_is_on(void);
bool tally_dump_is_live(void);

/* tally_dump_begin also resumes counting after tally_dump_end, or after an exec that failed. */
void tally_dump_begin(void);
void tally_dump_end(void);
void tally_dump_before_exec(void);
void tally_dump_after_fork(bool replace_cells);

/* tally_dump and tally_reset. */
int tally_dump_snapshot(const char *path);
void tally_dump_reset(void);

#endif
