/* The command's side of common/run_link.h: what reaches the processes of a run that the environment
 * does not, and hears of those that will be missing. There is one link at a time. */
#ifndef TALLY_RUN_RUN_LINK_H
#define TALLY_RUN_RUN_LINK_H

#include <stdint.h>

/* Draws a token for the commands that are started from now on, and returns the name that goes with
 * it. */
const char *run_link_open(void);
/* Leaves the run's TALLY_FILE where a process that has only the token finds it. */
void run_link_offer(const char *tally_file);
void run_link_close(void);

/* A descriptor that is readable when run_link_count_lost has work. */
int run_link_socket(void);
/* How many processes have said so far that they will not be counted. Does not wait. */
int64_t run_link_count_lost(void);

#endif
