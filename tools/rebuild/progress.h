/* Runs a build command with the shims, and perhaps a progress line in place of its output. */
#ifndef TALLY_REBUILD_PROGRESS_H
#define TALLY_REBUILD_PROGRESS_H

#include "rebuild/command.h"
#include "run/child.h"

struct progress {
  const char *folder; /* the build's own */
  bool quiet;
  size_t expected;      /* compiles */
  struct child child;   /* has the status of the last command */
  struct words outputs; /* of the quiet commands, until they are shown */
};

/* Returns whether the command succeeded. This process's environment, folder and signals are left as
 * they were. Fails by exiting if the command cannot be started. */
bool progress_run(struct progress *progress, const struct command *command);

/* Shows what quiet commands printed: all of it if the last failed, and else Tally's own messages.
 */
void progress_show_output(struct progress *progress);

#endif
