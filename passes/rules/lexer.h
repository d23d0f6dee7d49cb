/* Cuts rule text into statements of words, and reports errors at places in it. */
#ifndef TALLY_RULES_LEXER_H
#define TALLY_RULES_LEXER_H

#include "rules/rules.h"

struct tally_word {
  const char *start, *end; /* in the source, quotes included */
  char *text;              /* without quotes */
  bool quoted;             /* in whole or in part */
};

struct tally_lexer {
  const char *position, *end;
  const char *line_start;
  uint32_t line;
  struct tally_rules_error *error;
  /* The present statement, which lies within the present line. */
  struct tally_word *words;
  size_t count;
  size_t next; /* the first word that is not yet taken */
};

struct tally_lexer tally_lexer_open(const char *text, size_t length,
                                    struct tally_rules_error *error);
void tally_lexer_close(struct tally_lexer *lexer);

/* Moves to the next statement. Returns false on an error; at the end it leaves no words. */
bool tally_lexer_read_statement(struct tally_lexer *lexer);

/* The next word, or NULL at the statement's end. */
const struct tally_word *tally_lexer_peek(const struct tally_lexer *lexer);
/* The same, but takes it, and at the end fails with "expected WHAT after ...". */
const struct tally_word *tally_lexer_expect(struct tally_lexer *lexer, const char *what);

/* Whether the word is this keyword. A quoted word, or NULL, is none. */
bool tally_word_is(const struct tally_word *word, const char *keyword);
/* Where a byte of the word's `text` stands in the source. */
const char *tally_word_source(const struct tally_word *word, size_t offset);

struct tally_position tally_lexer_position(const struct tally_lexer *lexer, const char *place);

/* Both fill the error and return false. `place` is in the present line. */
__attribute__((format(printf, 3, 4))) bool tally_rules_fail(struct tally_rules_error *error,
                                                            struct tally_position position,
                                                            const char *format, ...);
__attribute__((format(printf, 3, 4))) bool
tally_lexer_fail(const struct tally_lexer *lexer, const char *place, const char *format, ...);

/* Reads all of `text` as a decimal number within bounds. */
bool tally_parse_integer(const char *text, int64_t least, int64_t most, int64_t *number);

#endif
