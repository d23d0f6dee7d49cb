/* The report that `show` prints. */
#ifndef TALLY_SHOW_REPORT_H
#define TALLY_SHOW_REPORT_H

#include "profile/profile.h"

#include <stdio.h>

/* A report with no more rows is shown whole by default. */
enum { REPORT_SMALL_ROWS = 200 };

enum report_sort { SORT_DEFAULT, SORT_NAME, SORT_VALUE };

/* {0} gives the default report. */
struct report_options {
  const struct tally_pattern *match;
  size_t top;       /* records in each section; 0 for about a screenful, SIZE_MAX for all */
  double min_share; /* of the row's outermost ancestor */
  enum report_sort sort;
  bool zeros, sites, flat;
  bool since; /* a snapshot has been subtracted */
  bool rate;  /* needs profile->elapsed_ns */
};

/* Returns false if there is a pattern and it selects nothing. Sorts the profile. */
bool report_write(FILE *stream, struct profile *profile, const struct report_options *options);

#endif
