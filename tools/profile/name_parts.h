/* Reads a record's name component by component, and tells which of them name functions. */
#ifndef TALLY_PROFILE_NAME_PARTS_H
#define TALLY_PROFILE_NAME_PARTS_H

#include "common/name.h"
#include "rules/cxx_names.h"

#include <string.h>

enum name_role {
  ROLE_OTHER,
  ROLE_HOLDER,   /* the function that the site is in: loop/HERE/1, call/f:by-fn/HERE */
  ROLE_FUNCTION, /* a callee, a caller, a target, a thrown type or a context */
  ROLE_FRAME,    /* a function in a path of `by stack` */
};

struct name_part {
  const char *text;
  size_t length;
  char separator; /* before it; 0 for the first */
  enum name_role role;

  /* The rest is private. */
  struct tally_name_walk walk;
  unsigned count;
  bool may_be_point, in_contexts;
};

/* for (struct name_part part = name_parts(name, length); name_part_next(&part);) */
struct name_part name_parts(const char *name, size_t length);
bool name_part_next(struct name_part *part);
bool name_part_is(const struct name_part *part, const char *word);

/* A context's value may be any text of the program's, so it takes a sign to be read as C++. */
static inline bool context_looks_like_cxx(const char *text, size_t length) {
  return memmem(text, length, "::", 2);
}

/* The function that a component names, without any parentheses around it. */
struct tally_cxx_name cxx_name_of(const char *component, size_t length);

#endif
