/* The folder in which `tally build` keeps its compiler shims: scripts named cc, gcc and so on that
 * run `tally cc`. They stay after the build, since a configured project remembers its compiler's
 * path. Each function fails by exiting. */
#ifndef TALLY_COMPILE_SHIMS_H
#define TALLY_COMPILE_SHIMS_H

#include "compile/given_rules.h"

/* Writes the folder under the present one, and points this process's environment at it. Returns its
 * absolute path. A file that would not change keeps its time, so that nothing rebuilds. */
const char *shims_prepare(const struct given_rules *rules);

/* In that folder: the script that every shim runs, which is rewritten when the rules change, and a
 * list of the folders in which a compiler has run since then, one a line. */
#define SHIMS_SCRIPT "compile"
#define SHIMS_LOG "folders"

#endif
