/* Finds a libtally that was built for a link's processor and C library. */
#ifndef TALLY_COMPILE_RUNTIMES_H
#define TALLY_COMPILE_RUNTIMES_H

#include "compile/jobs.h"

/* Returns NULL if there is none. */
const char *runtimes_find(const struct jobs *jobs);

/* Says that there is none, and how to build one if that can be done. */
const char *runtimes_explain_absence(const struct jobs *jobs);

#endif
