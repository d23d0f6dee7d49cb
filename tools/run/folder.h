/* The folder in which a run's processes keep their live files. There is one at a time, and
 * it is removed at exit at the latest. */
#ifndef TALLY_RUN_FOLDER_H
#define TALLY_RUN_FOLDER_H

#include "io/input.h"

/* Also sets the environment, so that commands started from now on write there. */
void folder_create(void);
void folder_remove(void);

/* Lists the files whose processes are gone for good. */
struct input_list folder_list_ended(void);
/* Moves the counts of those files into memory, and removes the files. */
bool folder_collect(const struct input_list *ended, const struct input_hooks *hooks,
                    struct failure *failure);

/* Merges every process's counts so far, collected or not, into the empty `snapshot`. `*files` is
 * how many there have been. */
bool folder_read(struct profile *snapshot, size_t *files, const struct input_hooks *hooks,
                 struct failure *failure);

#endif
