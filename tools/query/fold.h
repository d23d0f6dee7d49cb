/* Adds up records that differ only in what the reader does not care about. */
#ifndef TALLY_QUERY_FOLD_H
#define TALLY_QUERY_FOLD_H

#include "profile/profile.h"

enum fold {
  FOLD_NOTHING,
  FOLD_TEMPLATES, /* entry/f<int>(int) goes into entry/f */
  FOLD_FILES,     /* loop/f/2 goes into loop/a.c */
};

/* {0} folds nothing. */
struct folding {
  enum fold functions;
  const char *event_key; /* events keep only their innermost context with this key */
};

/* Gives a record without a file that of its function, or of the record that it breaks down, where
 * the profile has one. */
void profile_infer_files(struct profile *profile);

/* Fails for histograms with different buckets. */
bool profile_fold(struct profile *profile, const struct folding *folding, struct failure *failure);

#endif
