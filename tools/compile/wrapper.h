/* Turns a clang command line into one that instruments, and runs it. */
#ifndef TALLY_COMPILE_WRAPPER_H
#define TALLY_COMPILE_WRAPPER_H

#include "compile/given_rules.h"
#include "compile/words.h"

/* Runs `compiler` with the user's arguments and Tally's around them. `records` is the folder of a
 * build that keeps a record of each artifact, or NULL. Returns the compiler's exit status, or the
 * negative errno if it cannot be run. */
int wrapper_run(const struct words *compiler, struct words *arguments, struct given_rules *rules,
                const char *records);

#endif
