/* A line of a dump or log, split at its tabs. Readers take what they know from it, in any number of
 * steps, and check once: after the first mistake, `failed` is set and `failure` holds its cause. */
#ifndef TALLY_IO_COLUMNS_H
#define TALLY_IO_COLUMNS_H

#include "support/failure.h"
#include "support/number.h"

#include <stddef.h>

enum { COLUMNS_MAX_FIELDS = 256 };

struct columns {
  const char *line;
  char *rest; /* NULL after the last column */
  struct failure *failure;
  bool failed;
  size_t field_count, fields_taken;
  struct {
    const char *key;
    char *value;
  } fields[COLUMNS_MAX_FIELDS];
};

/* Splits `line` in place. Returns its first column, which says what the line is. */
const char *columns_begin(struct columns *columns, char *line, struct failure *failure);
void columns_fail(struct columns *columns, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The next fixed column. `what` names it in a message. Text is unescaped. */
const char *columns_text(struct columns *columns, const char *what);
int64_t columns_integer(struct columns *columns, const char *what, int64_t least, int64_t most);

/* Takes all that follows the fixed columns as KEY=VALUE fields. */
void columns_end(struct columns *columns);

/* A field as it is written, or NULL. Ask for each key once. */
char *columns_field(struct columns *columns, const char *key);
/* `text` as an integer, or `fallback` if it is NULL or wrong. */
int128 columns_parse(struct columns *columns, const char *what, const char *text, int128 least,
                     int128 most, int128 fallback);

#endif
