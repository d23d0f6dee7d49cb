/* Pairs the source files of two profiles, which may have been built in different folders. */
#ifndef TALLY_GATE_PATHS_H
#define TALLY_GATE_PATHS_H

#include "gate/statistics.h"
#include "profile/profile.h"

struct paths {
  struct remarks sides[SIDES]; /* an old path's number is 1 + the index of its new path, or 0 */
};

/* The files whose paths end most alike are paired. */
struct paths paths_match(const struct profile *const profiles[SIDES]);
void paths_free(struct paths *paths);

/* The new path of a file of the old profile, or NULL if it has none. */
const char *paths_partner(const struct paths *paths, const char *old_path);
/* The path by which both sides know a file. NULL gives NULL. */
const char *path_after(const struct paths *paths, enum side side, const char *path);
/* An old record's name with the path in it replaced, or NULL if it holds none. The caller frees
 * it. */
char *paths_rename(const struct paths *paths, const char *old_name);

#endif
