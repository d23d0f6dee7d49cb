/* Keeps a copy of each object in which the rules chose no site. When the next question takes the
 * probes out of a file again, the copy takes the place of a compile. A copy serves only while the
 * compiler's flags and the files that it read are as they were. */
#ifndef TALLY_COMPILE_CACHE_H
#define TALLY_COMPILE_CACHE_H

#include "compile/jobs.h"
#include "compile/keys.h"

/* All of it may be {0}, for a command that has no cache. */
struct cache {
  const struct artifact *artifact;
  struct keys *keys;
  const struct words *job;
  const char *dependency_file; /* where the compiler lists the files that it reads */
  const char *dependencies;    /* the text of that list; NULL if there is no copy that may serve */
};

/* Call before the record is changed. Drops the copies that can no longer serve. If the compiler
 * would list no dependencies, this adds the flags for that to `command`. */
struct cache cache_open(const struct artifact *artifact, struct keys *keys, const struct jobs *jobs,
                        struct words *command);

/* Writes the object and its list of dependencies, if there is a copy for the rules. */
bool cache_restore(const struct cache *cache);

/* Call when the object has been compiled, and its record finished. */
void cache_store(const struct cache *cache);

/* Whether there is a copy for these rules, though an edit may have outdated it. */
bool cache_holds(const struct artifact *artifact, struct keys *keys);

#endif
