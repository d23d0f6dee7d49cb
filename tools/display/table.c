#include "display/table.h"

#include "common/bytes.h"
#include "profile/remarks.h"
#include "support/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
  GAP = 2,
  WIDEST_BAR = 20,
  NARROWEST_BAR = 8,
  COMFORTABLE_NAME = 64, /* columns are given up rather than shorten names further */
  NARROWEST_NAME = 12,
  WIDEST_PADDING = 80, /* in a file or pipe, a longer name does not widen the other rows */
};

struct cell {
  char *text; /* NULL in an empty cell, and for a bar */
  float share;
  uint8_t style;
};

struct table_row {
  struct table_row *next;
  uint32_t indent, dim_length;
  char *shortened; /* the name, if it had to be */
  struct cell cells[];
};

static size_t greater(size_t a, size_t b) { return a > b ? a : b; }
static size_t lesser(size_t a, size_t b) { return a < b ? a : b; }

static char *keep_escaped(struct table *table, const char *text, size_t length) {
  char *copy = pool_copy_text(&table->pool, text, length);
  if (text_is_plain(copy, ESCAPE_CONTROLS))
    return copy;
  char *escaped = text_escape(copy, ESCAPE_CONTROLS);
  copy = pool_copy_text(&table->pool, escaped, strlen(escaped));
  free(escaped);
  return copy;
}

static struct table_row *new_row(struct table *table) {
  return pool_new(&table->pool,
                  sizeof(struct table_row) + table->column_count * sizeof(struct cell));
}

static void widen_names(struct table *table, size_t width) {
  if (table->terminal->width || width <= WIDEST_PADDING)
    table->widths[0] = greater(table->widths[0], width);
}

void table_named_row(struct table *table, enum style style, size_t indent, const char *name,
                     size_t length, size_t dim_length) {
  struct table_row *row = new_row(table);
  *(table->last ? &table->last->next : &table->first) = row;
  table->last = row;
  char *text = keep_escaped(table, name, length);
  row->indent = (uint32_t)indent;
  row->dim_length = strlen(text) == length ? (uint32_t)dim_length : 0;
  row->cells[0] = (struct cell){.text = text, .style = (uint8_t)style};
  widen_names(table, indent + terminal_columns(text));
}

void table_row(struct table *table, enum style style, size_t indent, const char *format, ...) {
  char *name = NULL;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&name, format, arguments);
  va_end(arguments);
  if (length < 0)
    memory_exhausted();
  table_named_row(table, style, indent, name, (size_t)length, 0);
  free(name);
}

void table_styled(struct table *table, size_t column, enum style style, const char *text) {
  struct cell *cell = &table->last->cells[column];
  *cell = (struct cell){.text = keep_escaped(table, text, strlen(text)), .style = (uint8_t)style};
  if (column == 0)
    widen_names(table, terminal_columns(cell->text));
  else
    table->widths[column] = greater(table->widths[column], terminal_columns(cell->text));
}

void table_text(struct table *table, size_t column, const char *text) {
  table_styled(table, column, table->last->cells[0].style, text);
}

void table_bar(struct table *table, size_t column, enum style style, double share) {
  if (!(share > 0))
    return;
  table->last->cells[column] =
      (struct cell){.share = (float)fmin(share, 1), .style = (uint8_t)style};
  table->widths[column] = WIDEST_BAR;
}

static char *without_folders(char *path) {
  char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

void table_place(struct table *table, size_t column, const char *file, uint32_t line) {
  if (!file)
    return;
  file = terminal_path(table->terminal, file);
  char *place = line ? memory_format("%s:%u", file, line) : memory_copy_text(file);
  table_styled(table, column, STYLE_DIM, place);
  free(place);
  size_t width = terminal_columns(without_folders(table->last->cells[column].text));
  table->short_place_width = greater(table->short_place_width, width);
}

/* Fitting the table to the terminal. A column whose width is 0 is left out. */

static size_t total_width(const struct table *table) {
  size_t total = table->widths[0];
  for (size_t i = 1; i < table->column_count; i++)
    total += table->widths[i] ? GAP + table->widths[i] : 0;
  return total;
}

static size_t excess(const struct table *table) {
  size_t total = total_width(table), limit = table->terminal->width;
  return total > limit ? total - limit : 0;
}

static void narrow(struct table *table, enum column_type type, size_t least) {
  for (size_t i = 0; i < table->column_count; i++)
    if (table->columns[i].type == type && table->widths[i] > least)
      table->widths[i] -= lesser(excess(table), table->widths[i] - least);
}

static bool drop_a_column(struct table *table) {
  size_t chosen = 0;
  for (size_t i = 1; i < table->column_count; i++)
    if (table->widths[i] && table->columns[i].expendable > table->columns[chosen].expendable)
      chosen = i;
  if (chosen)
    table->widths[chosen] = 0;
  return chosen != 0;
}

static void shorten_places(struct table *table, size_t column) {
  table->widths[column] = table->short_place_width;
  for (struct table_row *row = table->first; row; row = row->next)
    if (row->cells[column].text)
      row->cells[column].text = without_folders(row->cells[column].text);
}

static size_t comfortable_name(const struct table *table) {
  return lesser(COMFORTABLE_NAME, table->terminal->width * 11 / 20);
}

static void fit(struct table *table) {
  size_t name_width = table->widths[0];
  for (size_t i = 1; i < table->column_count; i++)
    if (table->columns[i].type == COLUMN_PLACE && excess(table))
      shorten_places(table, i);
  narrow(table, COLUMN_BAR, NARROWEST_BAR);
  narrow(table, COLUMN_NAME, comfortable_name(table));
  while (excess(table) && drop_a_column(table))
    continue;
  table->widths[0] = name_width;
  narrow(table, COLUMN_NAME, NARROWEST_NAME);
}

/* Printing. Spaces are written only when text follows, so that no line ends in any. */

struct pen {
  const struct terminal *terminal;
  size_t spaces;
};

static void put(struct pen *pen, enum style style, const char *text, size_t size) {
  if (size == 0)
    return;
  FILE *stream = pen->terminal->stream;
  for (; pen->spaces; pen->spaces--)
    putc_unlocked(' ', stream);
  bool styled = pen->terminal->colour && style != STYLE_PLAIN;
  if (styled)
    fputs(terminal_style(pen->terminal, style), stream);
  fwrite_unlocked(text, 1, size, stream);
  if (styled)
    fputs(terminal_style(pen->terminal, STYLE_PLAIN), stream);
}

static void put_name(struct pen *pen, const struct table_row *row, size_t width) {
  const struct cell *cell = &row->cells[0];
  const char *text = row->shortened ? row->shortened : cell->text;
  size_t dim_length = row->shortened ? 0 : row->dim_length;
  size_t used = row->indent + terminal_columns(text);
  pen->spaces = row->indent;
  put(pen, STYLE_DIM, text, dim_length);
  put(pen, cell->style, text + dim_length, strlen(text + dim_length));
  if (pen->terminal->width && used > width) {
    putc('\n', pen->terminal->stream);
    used = 0;
  }
  pen->spaces += width - lesser(width, used);
}

static void put_bar(struct pen *pen, const struct cell *cell, size_t width) {
  static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
  bool unicode = pen->terminal->unicode;
  long steps = unicode ? 8 : 1, left = lround((double)cell->share * (double)width * (double)steps);
  char bar[4 * WIDEST_BAR] = "", *end = bar;
  for (; left > 0; left -= steps, width--)
    end = stpcpy(end, unicode ? eighths[left < steps ? left : steps] : "#");
  put(pen, cell->style, bar, (size_t)(end - bar));
  pen->spaces += width;
}

static void put_cell(struct pen *pen, const struct cell *cell, enum column_type type,
                     size_t width) {
  if (!cell->text) {
    put_bar(pen, cell, width);
    return;
  }
  size_t padding = width - lesser(width, terminal_columns(cell->text));
  pen->spaces += type == COLUMN_NUMBER ? padding : 0;
  put(pen, cell->style, cell->text, strlen(cell->text));
  pen->spaces += type == COLUMN_NUMBER ? 0 : padding;
}

static void print_row(const struct table *table, const struct table_row *row) {
  struct pen pen = {.terminal = table->terminal};
  put_name(&pen, row, table->widths[0]);
  for (size_t i = 1; i < table->column_count; i++) {
    if (!table->widths[i])
      continue;
    pen.spaces += GAP;
    put_cell(&pen, &row->cells[i], table->columns[i].type, table->widths[i]);
  }
  putc('\n', table->terminal->stream);
}

static void add_titles(struct table *table) {
  struct table_row *titles = new_row(table);
  titles->next = table->first;
  table->first = table->last = titles;
  for (size_t i = 0; i < table->column_count; i++)
    if ((i == 0 || table->widths[i]) && table->columns[i].title)
      table_styled(table, i, i ? STYLE_DIM : STYLE_BOLD, table->columns[i].title);
  table->is_laid_out = true;
}

void tables_align(struct table *const *tables, size_t count) {
  size_t names = 0, numbers = 0, fitted = SIZE_MAX;
  for (size_t i = 0; i < count; i++) {
    if (tables[i]->first)
      add_titles(tables[i]);
    names = greater(names, tables[i]->widths[0]);
    numbers = greater(numbers, tables[i]->widths[1]);
  }
  for (size_t i = 0; i < count; i++) {
    tables[i]->widths[0] = names;
    tables[i]->widths[1] = tables[i]->widths[1] ? numbers : 0;
    if (tables[i]->terminal->width)
      fit(tables[i]);
    fitted = lesser(fitted, tables[i]->widths[0]);
  }
  /* One table with very many numbers does not take the others' names away. */
  for (size_t i = 0; i < count; i++)
    tables[i]->widths[0] =
        lesser(tables[i]->widths[0], greater(fitted, comfortable_name(tables[i])));
}

void table_follow(struct table *table, const struct table *aligned) {
  for (size_t i = 0; i < 2; i++)
    table->widths[i] = greater(table->widths[i], aligned->widths[i]);
  tables_align(&table, 1);
  table->widths[0] = lesser(table->widths[0], aligned->widths[0]);
}

/* The dimmed start of a name repeats a row above, so it may go first if that saves much. */
static void shorten_name(struct table *table, struct table_row *row, bool drop_start) {
  size_t dropped = drop_start && row->dim_length > NARROWEST_NAME ? row->dim_length - 1 : 0;
  char *name = memory_format("%s%s", dropped ? terminal_ellipsis(table->terminal) : "",
                             row->cells[0].text + dropped);
  terminal_shorten(table->terminal, name, table->widths[0] - row->indent);
  row->shortened = pool_copy_text(&table->pool, name, strlen(name));
  free(name);
}

/* Names that would become the same stay whole. */
static void shorten_names(struct table *table, bool drop_starts) {
  struct remarks meanings = {0}; /* of each shortened name: a hash of the whole, or 0 for several */
  size_t width = table->widths[0];
  for (struct table_row *row = table->first; row; row = row->next) {
    const char *name = row->cells[0].text;
    if (row->indent + terminal_columns(name) <= width)
      continue;
    row->indent = (uint32_t)lesser(row->indent, width * 2 / 3);
    if (!row->shortened)
      shorten_name(table, row, drop_starts);
    int64_t hash = (int64_t)(tally_bytes_hash(0, name, strlen(name)) | 1);
    struct remark *known = remarks_find(&meanings, row->shortened);
    remarks_add(&meanings, row->shortened)->number = !known || known->number == hash ? hash : 0;
  }
  for (struct table_row *row = table->first; row; row = row->next)
    if (row->shortened && remarks_find(&meanings, row->shortened)->number == 0)
      row->shortened = NULL;
  remarks_free(&meanings);
}

void table_print(struct table *table) {
  if (!table->is_laid_out)
    tables_align(&table, 1);
  if (table->terminal->width) {
    shorten_names(table, true);
    shorten_names(table, false);
  }
  if (table->first)
    putc('\n', table->terminal->stream);
  for (const struct table_row *row = table->first; row; row = row->next)
    print_row(table, row);
  pool_free(&table->pool);
}
