/* Turns a rustc command line into one that instruments, and runs it. */
#ifndef TALLY_COMPILE_RUSTC_WRAPPER_H
#define TALLY_COMPILE_RUSTC_WRAPPER_H

#include "compile/given_rules.h"
#include "compile/words.h"

/* As wrapper_run. */
int rustc_wrapper_run(const struct words *compiler, const struct words *arguments,
                      struct given_rules *rules, const char *records);

#endif
