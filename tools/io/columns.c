#include "io/columns.h"

#include "support/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *columns_begin(struct columns *columns, char *line, struct failure *failure) {
  columns->line = columns->rest = line;
  columns->failure = failure;
  columns->failed = false;
  columns->field_count = columns->fields_taken = 0;
  return strsep(&columns->rest, "\t");
}

void columns_fail(struct columns *columns, const char *format, ...) {
  if (columns->failed)
    return;
  columns->failed = true;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(columns->failure->text, sizeof columns->failure->text, format, arguments);
  va_end(arguments);
}

static char *next_column(struct columns *columns, const char *what) {
  char *column = strsep(&columns->rest, "\t");
  if (!column)
    columns_fail(columns, "the %s is missing (tabs divide the columns)", what);
  return column;
}

const char *columns_text(struct columns *columns, const char *what) {
  char *text = next_column(columns, what);
  if (text && !text_unescape(text))
    columns_fail(columns, "the %s holds a backslash that starts no valid escape", what);
  return columns->failed ? "" : text;
}

int64_t columns_integer(struct columns *columns, const char *what, int64_t least, int64_t most) {
  return (int64_t)columns_parse(columns, what, next_column(columns, what), least, most, least);
}

void columns_end(struct columns *columns) {
  while (columns->rest && !columns->failed) {
    char *field = strsep(&columns->rest, "\t"), *equals = strchr(field, '=');
    if (!*field)
      continue;
    if (!equals) {
      columns_fail(columns, "expected KEY=VALUE, not '%.60s'", field);
    } else if (columns->field_count == COLUMNS_MAX_FIELDS) {
      columns_fail(columns, "more fields than the limit of %d", COLUMNS_MAX_FIELDS);
    } else {
      *equals = '\0';
      columns->fields[columns->field_count].key = field;
      columns->fields[columns->field_count++].value = equals + 1;
    }
  }
}

char *columns_field(struct columns *columns, const char *key) {
  char *value = NULL;
  if (columns->fields_taken == columns->field_count)
    return NULL;
  for (size_t i = 0; i < columns->field_count; i++) {
    if (*columns->fields[i].key != *key || strcmp(columns->fields[i].key, key) != 0)
      continue;
    if (value)
      columns_fail(columns, "the field '%s' stands twice", key);
    value = columns->fields[i].value;
    columns->fields_taken++;
  }
  return value;
}

int128 columns_parse(struct columns *columns, const char *what, const char *text, int128 least,
                     int128 most, int128 fallback) {
  int128 value = 0;
  if (!text)
    return fallback;
  if (parse_integer(text, least, most, &value))
    return value;
  if (*text && text[strspn(text, "-0123456789")] == '\0')
    columns_fail(columns, "the %s is %.60s, outside %s to %s", what, text, integer_text(least).text,
                 integer_text(most).text);
  else
    columns_fail(columns, "the %s is '%.60s', not an integer", what, text);
  return fallback;
}
