/* Parses one rule (rule.c), and checks that its parts go together (check.c). */
#ifndef TALLY_RULES_RULE_H
#define TALLY_RULES_RULE_H

#include "rules/expr.h"

/* Where a rule's parts stand in the source, for errors; NULL for those that it lacks. */
struct tally_places {
  const char *name, *action, *point;
  const char *in, *file, *line, *condition, *late, *standby, *buckets, *capacity, *fidelity;
  const char *by[TALLY_BY_KINDS]; /* the first key of each kind */
  struct tally_mentions mentions;
};

/* On failure the rule is partly filled, and still needs tally_rule_free. */
bool tally_rule_parse(struct tally_lexer *lexer, struct tally_rule *rule,
                      struct tally_places *places);
void tally_rule_free(struct tally_rule *rule);

/* Whether the rule's action, point, values and clauses go together. */
bool tally_rule_check(const struct tally_lexer *lexer, const struct tally_rule *rule,
                      const struct tally_places *places);

/* Whether no NAME is given to two kinds of record. */
bool tally_rules_check_names(const struct tally_rules *rules, struct tally_rules_error *error);

#endif
