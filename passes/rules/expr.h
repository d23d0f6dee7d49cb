/* The expressions of values, conditions and keys. */
#ifndef TALLY_RULES_EXPR_H
#define TALLY_RULES_EXPR_H

#include "rules/lexer.h"

/* Where a rule first mentions each thing that only some points have; NULL if it does not. */
struct tally_mentions {
  const char *ret, *trips, *delta, *before, *elapsed;
  const char *name, *types; /* see uses_name and uses_types in struct tally_rule */
};

/* Takes the next `words` words, at least one, as an expression. */
bool tally_value_parse(struct tally_lexer *lexer, size_t words, struct tally_value *value,
                       struct tally_mentions *mentions);
void tally_value_free(struct tally_value *value);

#endif
