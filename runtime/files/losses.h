/* How a process whose counts cannot be written still gets into a report, as a `lost-process` note:
 * it tells `tally run`, or else whichever relative by fork next writes a dump. These need
 * TALLY_LOCK_OUTPUT. */
#ifndef TALLY_FILES_LOSSES_H
#define TALLY_FILES_LOSSES_H

#include "core/shared.h"

#include <stdbool.h>

void tally_losses_attach(struct tally_shared *shared);

/* Looks for `tally run`, given TALLY_FILE or NULL. Returns the run's TALLY_FILE if the dump is to
 * go there, and otherwise NULL, having told any run that it will miss this process. */
const char *tally_losses_create(const char *given);
void tally_losses_after_fork(void);

/* Says whether this process's counts would be lost if it ended now. */
void tally_losses_report(bool lost);

/* Takes the number of relatives that were lost, for a dump's note. It is given back if the dump
 * cannot be written.
 */
int64_t tally_losses_take(void);
void tally_losses_give_back(int64_t count);

#endif
