/* What rules need of a module besides their sites. */
#ifndef TALLY_RULES_NEEDS_H
#define TALLY_RULES_NEEDS_H

#include "rules/rules.h"

enum tally_debug_need {
  TALLY_NEEDS_LINES,
  TALLY_NEEDS_VARIABLES, /* and the whole of each type that the code uses */
  TALLY_NEEDS_ALL_TYPES, /* even those that no variable of the file has */
};

enum tally_debug_need tally_rules_debug_need(const struct tally_rules *rules);

/* Whether a rule reads a variable or depends on a type. Only then may debug information that the
 * user did not ask for make a value unsigned. */
bool tally_rules_use_source_types(const struct tally_rules *rules);

/* TALLY_KEY_CALLER or TALLY_KEY_STACK if the expression is just that word, and else TALLY_KEY_NONE.
 * The parser leaves both words as values, since a parameter of that name comes first. */
enum tally_key tally_caller_key(const struct tally_expr *tree);

/* The rule may change a module that has any of these traits (see inventory.h), even if it chooses
 * no site there. Rules with the same traits make the same change; but see TALLY_ROLE_LIBRARY. */
unsigned tally_rule_effects(const struct tally_rule *rule);

#endif
