/* Brings a build up to date with a set of rules. `folder` is the build's own; see compile/shims.h.
 * Each function fails by exiting. */
#ifndef TALLY_REBUILD_REBUILD_H
#define TALLY_REBUILD_REBUILD_H

#include "compile/artifact.h"
#include "compile/given_rules.h"
#include "rebuild/command.h"

/* Waits for any other process that has called this, and keeps them waiting until this one ends. */
void rebuild_lock(const char *folder);

/* The latest command that compiled something. */
struct command rebuild_remembered_command(const char *folder);

/* Whether the artifacts may be from other sources than the project has now. */
bool rebuild_has_edits(const char *folder, const struct artifacts *artifacts);

struct rebuild {
  const char *folder;
  const struct given_rules *rules;
  struct command command;
  bool quiet;
  const char *wanted; /* a program that is about to be run, or NULL */
};

/* Returns the command's exit status or, if a signal ended it, ends this process by the same. */
int rebuild_run(const struct rebuild *request);

#endif
