/* Translates the names of the old profile into those of the new, where functions were renamed or
 * sites renumbered. */
#ifndef TALLY_GATE_RENAMES_H
#define TALLY_GATE_RENAMES_H

#include "gate/paths.h"

/* Of a function, or of a site as in `loop/parse/2`. */
struct rename {
  const char *names[SIDES];
  bool is_site, uncertain;
  bool listed; /* for whoever lists them once each */
};

struct renames *renames_find(const struct profile *const profiles[SIDES],
                             const struct paths *paths);
void renames_free(struct renames *renames);

struct translation {
  char *name;            /* NULL if it stays; the caller frees it */
  bool displaced;        /* whatever now has its name is something else */
  bool uncertain;        /* the evidence is weak that the name stands for the same code */
  struct rename *rename; /* the last change in it, or NULL; lives as long as `renames` */
};

struct translation renames_translate(struct renames *renames, const struct record *old);
/* The same for the value of a context, which may be a function. */
struct translation renames_translate_value(struct renames *renames, const char *value);

#endif
