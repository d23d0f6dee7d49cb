/* What rules need the compiler to say about the program. */
#ifndef TALLY_RULES_NEEDS_H
#define TALLY_RULES_NEEDS_H

#include "rules/rules.h"

enum tally_debug_need {
  TALLY_NEEDS_LINES,
  TALLY_NEEDS_VARIABLES, /* and the whole of each type that the code uses */
  TALLY_NEEDS_ALL_TYPES, /* even those that no variable of the file has */
};

enum tally_debug_need tally_rules_debug_need(const struct tally_rules *rules);

#endif
