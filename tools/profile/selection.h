/* Records chosen by name and by source file. */
#ifndef TALLY_PROFILE_SELECTION_H
#define TALLY_PROFILE_SELECTION_H

#include "profile/name_match.h"
#include "profile/profile.h"

/* {0} has every record. */
struct selection {
  const struct tally_pattern *match, *files;
  enum wildcards wildcards;
};

static inline bool selection_restricts(const struct selection *selection) {
  return selection->match || selection->files;
}

static inline bool selection_has(const struct selection *selection, const struct record *record) {
  if (selection->files &&
      !(record->file && tally_pattern_matches_file(selection->files, record->file)))
    return false;
  return !selection->match || name_matches(selection->match, record->name, selection->wildcards);
}

/* Drops the records that it does not have. A dropped timer's time goes to its nearest kept
 * ancestor, under which its kept descendants then hang. These two are in algebra.c. */
void profile_filter(struct profile *profile, const struct selection *selection);
/* The same into the empty `into`, for the kinds whose bit (1 << kind) is set. */
void profile_select(struct profile *into, const struct profile *from,
                    const struct selection *selection, unsigned kinds);

#endif
