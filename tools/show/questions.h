/* What the rules in a profile ask, and which records answer each. A dump does not say which rule
 * made a record, so this goes by names and may err. It only decides which rows get room. */
#ifndef TALLY_SHOW_QUESTIONS_H
#define TALLY_SHOW_QUESTIONS_H

#include "profile/profile.h"

/* A rule asks one question, and one more for each `by`. A set of them has a bit for each. More than
 * these could not all be answered on a screen, so they are then not told apart. */
enum { MAX_QUESTIONS = 64 };

struct questions {
  struct question {
    struct tally_rules *parsed; /* of one rule; owned by the question that has no key */
    const char *key;            /* NULL for the rule's total */
    int kind;
  } items[MAX_QUESTIONS];
  size_t count;
  uint64_t zero; /* those of totals that no record above or below 0 answers */

  /* The last function that was matched, as its records are neighbours. */
  char *function, *unadorned, *choices;
};

void questions_read(struct questions *questions, const struct profile *profile);
void questions_free(struct questions *questions);

struct answers {
  uint64_t questions;
  bool is_incidental; /* a rule made it beside its answer, as `hist` counts its point */
};
struct answers questions_answered(struct questions *questions, const struct record *record);

#endif
