/* A file of limits: how much the records that each pattern selects may grow. */
#ifndef TALLY_GATE_LIMITS_H
#define TALLY_GATE_LIMITS_H

#include "io/lines.h"
#include "support/memory.h"

#include <stdint.h>

enum { MOST_LIMITS = 1000 };

struct limit {
  const char *text;              /* of the pattern */
  struct tally_pattern *pattern; /* NULL, like `text`, for every record */
  unsigned long line;
  const char *field; /* NULL for every number of a record */
  bool off;          /* what it selects is not gated */
  double threshold;  /* 0.05 for 5% */
  int64_t min_count; /* negative if it is not given */
  bool total, allow_missing;
};

/* Starts as {0}. */
struct limits {
  const char *path;
  struct limit *items;
  size_t count, capacity;
  struct pool pool;
};

/* Needs limits_free even if it fails. */
bool limits_read(struct limits *limits, struct lines *lines, struct failure *failure);
void limits_free(struct limits *limits);

#endif
