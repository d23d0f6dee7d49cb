/* The folder in which a run's processes keep their live files. There is one at a time, and
 * it is removed at exit at the latest. */
#ifndef TALLY_RUN_FOLDER_H
#define TALLY_RUN_FOLDER_H

#include "io/input.h"

/* Also sets the environment, so that commands started from now on write there. */
void folder_create(void);
void folder_remove(void);

/* Merges every process's counts so far into the empty `snapshot`. `*files` is how many there are.
 */
bool folder_read(struct profile *snapshot, size_t *files, const struct input_hooks *hooks,
                 struct failure *failure);

#endif
