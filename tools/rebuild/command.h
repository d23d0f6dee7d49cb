/* A build command with its environment, as the build's folder remembers it. It runs in the folder
 * above that one. */
#ifndef TALLY_REBUILD_COMMAND_H
#define TALLY_REBUILD_COMMAND_H

#include "compile/words.h"

struct command {
  uint64_t id;            /* a hash of the arguments */
  struct words arguments; /* none if there is no such command */
  struct words environment;
  bool is_remembered;
};

/* These arguments, in this process's environment. */
struct command command_given(char **arguments);

/* Also makes it the latest. Variables that hold secrets or describe the login are not kept. */
void command_remember(const char *folder, const struct command *command);

/* The variables that were not kept come from this process. Id 0 asks for the latest command. */
struct command command_recall(const char *folder, uint64_t id);

/* As one would type it. */
const char *command_text(const struct command *command);

#endif
