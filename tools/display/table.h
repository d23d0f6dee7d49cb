/* Rows of aligned columns that fit a terminal. A column without any cell is left out. */
#ifndef TALLY_DISPLAY_TABLE_H
#define TALLY_DISPLAY_TABLE_H

#include "display/terminal.h"
#include "support/memory.h"

#include <stdint.h>

enum { TABLE_MAX_COLUMNS = 16 };

enum column_type {
  COLUMN_NAME,   /* the first; shortened to fit */
  COLUMN_NUMBER, /* aligned right */
  COLUMN_WORD,   /* aligned left */
  COLUMN_BAR,
  COLUMN_PLACE, /* a path; loses its folders to fit */
};

struct column {
  const char *title;
  enum column_type type;
  int expendable; /* where room is short the highest goes first; 0 never does */
};

/* Start with the first three members. Text is escaped as it is added. */
struct table {
  const struct terminal *terminal;
  const struct column *columns;
  size_t column_count;

  struct table_row *first, *last;
  size_t widths[TABLE_MAX_COLUMNS], short_place_width;
  struct pool pool;
};

/* Starts a row. The first `faint` bytes of the name are dimmed. */
void table_row(struct table *table, enum style style, size_t indent, const char *name,
               size_t length, size_t faint);

/* Each fills a cell of the last row. */
void table_text(struct table *table, size_t column, const char *text);
void table_styled(struct table *table, size_t column, enum style style, const char *text);
/* `share` is from 0 to 1. */
void table_bar(struct table *table, size_t column, enum style style, double share);
/* Does nothing if `file` is NULL. */
void table_place(struct table *table, size_t column, const char *file, uint32_t line);

/* Prints a blank line, the titles and the rows, unless there are none. Frees the table. */
void table_print(struct table *table);

#endif
