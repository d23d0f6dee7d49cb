/* Patterns on the names of records, in which a C++ function may be written as briefly as in rules.
 */
#ifndef TALLY_PROFILE_NAME_MATCH_H
#define TALLY_PROFILE_NAME_MATCH_H

#include "common/pattern.h"

/* Scripts rely on what a wildcard selects among the full names, and people expect it to select
 * among the names that they see. An alternative without wildcards sees every spelling in both. */
enum wildcards { WILDCARDS_SEE_FULL_NAMES, WILDCARDS_SEE_ALL_SPELLINGS };

/* As tally_pattern_matches_record. */
bool name_matches(const struct tally_pattern *pattern, const char *name, enum wildcards wildcards);

/* The length of the name, or of its ancestor, that `typed` spells; 0 if it spells none. Only an
 * ellipsis is a wildcard. */
size_t name_spelled(const char *typed, const char *name);

#endif
