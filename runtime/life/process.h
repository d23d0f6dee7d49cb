/* What the runtime does when the process forks, ends or runs exec. */
#ifndef TALLY_LIFE_PROCESS_H
#define TALLY_LIFE_PROCESS_H

#include "os/os.h"

extern const struct tally_os_hooks tally_life_hooks;

/* Starts a child that bypassed fork's handlers. Signals must be blocked. */
void tally_life_start_unseen_child(void);

#endif
