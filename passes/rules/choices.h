/* A C++ name has too many spellings to list, as each of its parts may be shortened or not. They are
 * kept as one text with choices in it, which these functions read once for each question. */
#ifndef TALLY_RULES_CHOICES_H
#define TALLY_RULES_CHOICES_H

#include "rules/index.h"

/* A choice is written `OPEN first OR second CLOSE`. No demangled name holds these bytes. */
#define TALLY_CHOICE_MARKS "\1\2\3"
enum { TALLY_CHOICE_OPEN = 1, TALLY_CHOICE_OR, TALLY_CHOICE_CLOSE };

/* Whether a glob matches any of the spellings. A regex matches none, and "" has none. */
bool tally_choices_match(const char *choices, const struct tally_alternative *alternative);

/* Lets a glob go on from wherever any of the spellings leads it. */
struct tally_glob_run;
void tally_choices_feed(struct tally_glob_run *run, const char *choices);

/* Visits what tally_index_candidates would for any of them. */
void tally_choices_candidates(const char *choices, const struct tally_index *index,
                              void (*visit)(void *closure, uint32_t id), void *closure);

#endif
