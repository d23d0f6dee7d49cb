/* The folder in which `tally build` keeps scripts that stand in for the compilers. They stay, since
 * a configured project remembers its compiler's path. Each function fails by exiting. */
#ifndef TALLY_COMPILE_STAND_INS_H
#define TALLY_COMPILE_STAND_INS_H

#include "compile/given_rules.h"

/* Writes the folder under the present one, and points this process's environment at it. Returns its
 * absolute path. A file that would not change keeps its time, so that nothing rebuilds. */
const char *stand_ins_prepare(const struct given_rules *rules);

/* In that folder: a script that is as old as the rules, and a list of the folders in which a
 * compiler has run since, one a line. */
#define STAND_INS_SCRIPT "compile"
#define STAND_INS_LOG "folders"

#endif
