/* What the bare runtime cannot do. */
#ifndef TALLY_RULES_BARE_H
#define TALLY_RULES_BARE_H

#include "rules/lexer.h"

/* Why it has no such op, as the end of a sentence. NULL if it has. */
const char *tally_bare_refusal(enum tally_op op);

/* Refuses the setting `last` if with it the settings cannot work. */
bool tally_settings_check_bare(const struct tally_lexer *lexer, const struct tally_word *last,
                               const struct tally_settings *settings);

/* Under `set runtime=bare`, refuses the first rule that cannot work. */
bool tally_rules_check_bare(const struct tally_rules *rules, struct tally_rules_error *error);

#endif
