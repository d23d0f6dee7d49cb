/* The numbers, characters and strings of expressions. */
#ifndef TALLY_RULES_LITERAL_H
#define TALLY_RULES_LITERAL_H

#include "rules/lexer.h"

/* Each reads the literal at `start`, which ends no later than `end`, into the leaf's kind and
 * value. It returns where the literal ends, or NULL after an error. */
typedef const char *tally_literal_reader(const struct tally_lexer *lexer, const char *start,
                                         const char *end, struct tally_expr *leaf);
tally_literal_reader tally_read_number, tally_read_character, tally_read_string;

bool tally_is_identifier_character(char c);

#endif
