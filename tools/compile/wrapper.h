/* Turns a clang command line into one that instruments. */
#ifndef TALLY_COMPILE_WRAPPER_H
#define TALLY_COMPILE_WRAPPER_H

#include "compile/given_rules.h"
#include "compile/words.h"

/* Appends the user's arguments, and Tally's around them, to `command`, which names the compiler. */
void wrapper_add_arguments(struct words *command, const struct words *arguments,
                           struct given_rules *rules);

#endif
