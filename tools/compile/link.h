/* Chooses the runtime for a link, and puts it on the command line. */
#ifndef TALLY_COMPILE_LINK_H
#define TALLY_COMPILE_LINK_H

#include "compile/jobs.h"

/* Both texts are NULL if nothing is linked, or only partly, with -r. */
struct link {
  const char *runtime;
  const char *why_uncounted; /* if no runtime can serve the program */
  bool needs_storage;        /* it starts without thread-local storage; see os/static_start.c */
  const char *entry;         /* the entry point, if the link names one */
  bool is_bare;              /* the arguments hold the bare runtime, and the other members are 0 */
};

struct link link_choose_runtime(const struct jobs *jobs);

/* Appends the user's arguments to `command`, with what `link` needs among and after them. */
void link_add_arguments(struct words *command, const struct words *arguments,
                        const struct link *link);

#endif
