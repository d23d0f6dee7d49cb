/* The folder in which `tally build` keeps what it knows of a build, and its compiler shims: scripts
 * named cc, gcc and so on that run `tally cc`. They stay after the build, since a configured
 * project remembers its compiler's path. Each function fails by exiting. */
#ifndef TALLY_COMPILE_SHIMS_H
#define TALLY_COMPILE_SHIMS_H

#include "compile/given_rules.h"

/* Each returns the folder's absolute path. The first makes it in the present folder. The second
 * looks there and in the folders above. */
const char *shims_make_folder(void);
const char *shims_find(void);

/* Writes the shims and their rules. The environment may choose other compilers, unless the build
 * `keeps_compilers`. A file that would not change keeps its time, so that nothing rebuilds. */
void shims_write(const char *folder, const struct given_rules *rules, bool keeps_compilers);

/* From now until the next shims_write, an edit of the rule file makes a plain `make` rebuild. */
void shims_watch_rules(const char *folder, const struct given_rules *rules);

/* Points this process's environment at the shims, for the build command with this id. */
void shims_enter(const char *folder, uint64_t command);

/* The log has a byte for each of these, since the latest build began. */
enum shims_event { SHIMS_STARTED = 's', SHIMS_COMPILED = 'c', SHIMS_LINKED = 'l' };
void shims_clear_log(const char *folder);
void shims_log(const char *folder, enum shims_event event);
size_t shims_count(const char *folder, enum shims_event event);

/* In the folder: the script that every shim runs, which changes with the choice of compilers. */
#define SHIMS_SCRIPT "compile"
#define SHIMS_COMMAND_VARIABLE "TALLY_BUILD_COMMAND"

#endif
