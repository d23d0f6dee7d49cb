/* What /proc tells. Without it, each function gives its most harmless answer. */
#ifndef TALLY_OS_PROC_H
#define TALLY_OS_PROC_H

#include <stdbool.h>
#include <stdint.h>

/* A number that survives exec and differs for a reused process ID. */
uint64_t tally_proc_identity(int process);
bool tally_proc_is_alive(uint64_t identity);

/* Whether another thread of this process is in the middle of its work, and not waiting in a call.
 */
bool tally_proc_has_busy_threads(void);

/* Notes an address under a name for the rest of the process's life, where any code can find it. */
void tally_proc_post(const char *name, void *address);
void *tally_proc_find(const char *name);

#endif
