/* The file of `tally run --add`: one dump, into which any number of commands merge their runs.
 *
 * A command locks the file, writes the sum beside it, and renames that over it. So a reader, or a
 * command that follows a killed one, finds each run in it either whole or not at all. The lock is
 * the one that programs take under TALLY_APPEND. */
#ifndef TALLY_RUN_RUNNING_TOTAL_H
#define TALLY_RUN_RUNNING_TOTAL_H

#include "profile/profile.h"
#include "run/child.h"

/* Exits if it is clear already that nothing can be added to the file. */
void running_total_check(const char *path);

/* Waits for the lock until `child` is interrupted. If the runs cannot be added, keeps them in a
 * file of their own, and exits. */
void running_total_add(const char *path, struct profile *runs, struct child *child);

#endif
