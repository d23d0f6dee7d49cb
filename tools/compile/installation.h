/* Tally's own files, found from the executable so that the tree may be moved, and the flags that
 * name them. Each fails by exiting if a file is missing. Results last as long as the process. */
#ifndef TALLY_COMPILE_INSTALLATION_H
#define TALLY_COMPILE_INSTALLATION_H

#include "compile/words.h"

const char *installation_executable(void);
/* `relative` is from the prefix: "lib/libtally.a". */
const char *installation_path(const char *relative);
const char *installation_plugin(void);
const char *installation_own_runtime(void);
/* It may not exist. Each folder in it holds the libtally.a of another target. */
const char *installation_targets_folder(void);
/* TALLY_RUNTIME, or NULL. */
const char *installation_given_runtime(void);
/* The given runtime, or else Tally's own. */
const char *installation_runtime(void);

/* The command, the passes and the runtime. */
struct words installation_parts(void);
/* A hash that changes when one of those does. */
uint64_t installation_identity(void);

/* What makes clang's IR follow the source closely enough for exact counts. */
void installation_add_front_end_flags(struct words *words);
/* What finds <tally.h>, and no other header. */
void installation_add_header_flags(struct words *words);
void installation_add_link_flags(struct words *words, const char *runtime);

/* Between these, clang does not warn of a flag that the job at hand has no use for. */
#define START_OPTIONAL_FLAGS "--start-no-unused-arguments"
#define END_OPTIONAL_FLAGS "--end-no-unused-arguments"

#endif
