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
  int expendable; /* if room is short, the column with the highest is dropped first; 0 never is */
};

/* Initialise the first three members, and leave the rest 0. Text is escaped as it is added. */
struct table {
  const struct terminal *terminal;
  const struct column *columns;
  size_t column_count;

  struct table_row *first, *last;
  size_t widths[TABLE_MAX_COLUMNS], short_place_width;
  bool is_laid_out;
  struct pool pool;
};

/* Each starts a row: with `length` bytes of `name`, of which the first `dim_length` are dimmed, or
 * with a name that is given as to printf. */
void table_named_row(struct table *table, enum style style, size_t indent, const char *name,
                     size_t length, size_t dim_length);
void table_row(struct table *table, enum style style, size_t indent, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Each fills a cell of the last row. */
void table_text(struct table *table, size_t column, const char *text);
void table_styled(struct table *table, size_t column, enum style style, const char *text);
/* `share` is from 0 to 1. */
void table_bar(struct table *table, size_t column, enum style style, double share);
/* Does nothing if `file` is NULL. */
void table_place(struct table *table, size_t column, const char *file, uint32_t line);

/* Once they have all their rows, makes the names of the tables, and their first numbers, take the
 * same columns. */
void tables_align(struct table *const *tables, size_t count);
/* The same for a table that is printed after those, as far as it can without changing them. */
void table_follow(struct table *table, const struct table *aligned);

/* Prints a blank line, the titles and the rows, unless there are none. Frees the table. */
void table_print(struct table *table);

#endif
