/* Runs the compiler for a build that keeps records, and writes the record of what it makes. */
#ifndef TALLY_COMPILE_TRACKING_H
#define TALLY_COMPILE_TRACKING_H

#include "compile/arguments.h"
#include "compile/artifact.h"
#include "compile/jobs.h"
#include "rules/rules.h"

/* What a command will make, in order; none for one that makes no file of the project, such as a
 * check of a configure step. `link_traits` says what it links, and is 0 if it links nothing. */
struct artifacts tracking_foresee(const char *folder, const struct request *request,
                                  uint64_t link_traits);

/* Returns the compiler's exit status, or the negative errno if it cannot be started. `jobs` is what
 * clang said of the build's own command, and {0} for rustc. */
int tracking_run(const char *folder, struct words *command, const struct jobs *jobs,
                 struct artifacts *made, const struct tally_rules *rules);

#endif
