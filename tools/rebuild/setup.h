/* Finds the steps of a build command that need not be repeated for each question. */
#ifndef TALLY_REBUILD_SETUP_H
#define TALLY_REBUILD_SETUP_H

#include "compile/words.h"

/* For `sh -c SCRIPT`, the same command without the steps that clean and configure at the script's
 * start. No words if there are no such steps, or nothing else. */
struct words setup_leave_out(const struct words *command);

#endif
