/* Sets of texts with a number each: a profile's rules, and its notes. */
#ifndef TALLY_PROFILE_REMARKS_H
#define TALLY_PROFILE_REMARKS_H

#include <stddef.h>
#include <stdint.h>

/* A rule and whether it matched, or a note and how often it was made. */
struct remark {
  const char *text;
  int64_t number;
};

/* Starts as {0}. */
struct remarks {
  struct remark **items;
  size_t count, capacity;
  struct remark_entry *table;
};

/* NULL if there is none. */
struct remark *remarks_find(const struct remarks *remarks, const char *text);
/* Finds the remark, or adds one with the number 0. */
struct remark *remarks_add(struct remarks *remarks, const char *text);
void remarks_sort(struct remarks *remarks);
void remarks_free(struct remarks *remarks);

#endif
