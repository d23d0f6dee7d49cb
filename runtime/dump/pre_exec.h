/* A program that was started by exec may find, at its own path, what the process counted before. It
 * carries that along at the head of its own dump, so that replacing the file loses nothing. */
#ifndef TALLY_DUMP_PRE_EXEC_H
#define TALLY_DUMP_PRE_EXEC_H

#include "files/target.h"

/* Settles a target that was set from `name`, at start-up. If this process wrote there before an
 * exec, it takes that dump into the arena and carries on in the same file: the per-process one, if
 * it was a forked child. If the file is one that must stay, the target gets a per-process name. */
void tally_pre_exec_choose_target(struct tally_target *target, const char *name);

#endif
