/* Names for people, with each C++ function as they write it: `std::vector<int>::push_back`.
 * A function keeps as much of its template arguments and parameters as tells it from all others in
 * the given profiles. Rules, --match and `get` accept the result. */
#ifndef TALLY_QUERY_SHORT_NAMES_H
#define TALLY_QUERY_SHORT_NAMES_H

#include "profile/profile.h"

/* Set the profiles, which must stay unchanged meanwhile, and leave the rest 0. With no profile,
 * names stay whole. C names cost nothing. */
struct short_names {
  const struct profile *profiles[2];

  bool indexed;
  struct function *functions;
  struct overloads *overloads;
  struct pool pool;
};

void short_names_free(struct short_names *names);

/* The caller frees these. `name` is that of a record in the profiles, or the start of one. */
char *short_name(struct short_names *names, const char *name, size_t length);
/* As record_title and context_text. */
char *short_title(struct short_names *names, const struct record *record);
char *short_context(struct short_names *names, const struct context *context);

#endif
