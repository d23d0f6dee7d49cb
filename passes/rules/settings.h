/* set KEY=VALUE... */
#ifndef TALLY_RULES_SETTINGS_H
#define TALLY_RULES_SETTINGS_H

#include "rules/lexer.h"

struct tally_settings tally_settings_default(void);

/* Takes the rest of the statement. A later value of a key replaces an earlier one. */
bool tally_settings_parse(struct tally_lexer *lexer, struct tally_settings *settings);

#endif
