/* Turns a clang command line into one that instruments. */
#ifndef TALLY_COMPILE_WRAPPER_H
#define TALLY_COMPILE_WRAPPER_H

#include "compile/given_rules.h"
#include "compile/words.h"

/* Returns the command to run: `compiler`, then the user's arguments with Tally's around them. */
struct words wrapper_command(const struct words *compiler, struct words *arguments,
                             struct given_rules *rules);

#endif
