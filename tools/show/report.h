/* The report that `show` prints. */
#ifndef TALLY_SHOW_REPORT_H
#define TALLY_SHOW_REPORT_H

#include "profile/profile.h"

#include <stdio.h>

enum report_sort { SORT_VALUE, SORT_NAME };

/* {0} gives the default report. */
struct report_options {
  const struct tally_pattern *match, *files;
  size_t top;       /* records in each section; 0 for about a screenful, SIZE_MAX for all */
  double min_share; /* of the row's outermost ancestor */
  enum report_sort sort;
  bool zeros, sites, flat, full_names;
  const char *event_key; /* the only key that contexts were left with, or NULL */
  bool since;            /* a snapshot has been subtracted */
  bool rate;             /* needs profile_wall_ns */
};

/* Returns false if the patterns leave out every record. Sorts the profile. */
bool report_write(FILE *stream, struct profile *profile, const struct report_options *options);

#endif
