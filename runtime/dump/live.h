/* Keeping the arena in a file while the program runs. These need TALLY_LOCK_OUTPUT. */
#ifndef TALLY_DUMP_LIVE_H
#define TALLY_DUMP_LIVE_H

#include "files/target.h"

/* Moves the arena into a new file at the target, or on failure into private memory. The cells start
 * from zero unless `keep_cells`. Returns 0 or an errno. */
int tally_live_start(struct tally_target *target, bool keep_cells);

/* Tells the file's readers that the process has stopped in good order, having used `cpu_ns`, or is
 * about to run exec if `exec_identity` is not 0. */
void tally_live_mark_stopped(uint64_t cpu_ns, uint64_t exec_identity);
void tally_live_mark_running(void);

#endif
