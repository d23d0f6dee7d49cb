#include "annotate/listing.h"

#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_REMARK_COLUMNS = 40, TAB_COLUMNS = 8, HOT_FRACTION = 10 };

struct listing {
  const struct terminal *terminal;
  const struct source_text *text;
  int count_columns, remark_columns, line_columns;
  int64_t hottest;
};

static int wider(int columns, size_t other) {
  return other > (size_t)columns ? (int)other : columns;
}

static struct listing measure(const struct terminal *terminal, const struct marked_file *file,
                              const struct source_text *text) {
  struct listing listing = {.terminal = terminal, .text = text};
  listing.line_columns = wider(0, strlen(integer_text(text->line_count).text));
  for (const struct line_mark *mark = file->marks; mark < file->marks + file->mark_count; mark++) {
    listing.line_columns = wider(listing.line_columns, strlen(integer_text(mark->line).text));
    listing.count_columns = wider(listing.count_columns, strlen(integer_text(mark->count).text));
    if (mark->count > listing.hottest)
      listing.hottest = mark->count;
    for (size_t i = 0; i < mark->remark_count; i++)
      listing.remark_columns = wider(listing.remark_columns, strlen(mark->remarks[i]));
  }
  if (listing.remark_columns > MAX_REMARK_COLUMNS)
    listing.remark_columns = MAX_REMARK_COLUMNS;
  return listing;
}

static void write_styled(const struct terminal *terminal, enum style style, const char *text) {
  fputs(terminal_style(terminal, style), terminal->stream);
  text_write(terminal->stream, text, ESCAPE_CONTROLS);
  fputs(terminal_style(terminal, STYLE_PLAIN), terminal->stream);
}

/* Tabs become spaces, as the margin would move their stops. */
static void write_code(FILE *stream, const char *code) {
  char *copy = memory_copy_text(code);
  size_t column = 0;
  for (char *rest = copy; rest;) {
    char *piece = text_escape(strsep(&rest, "\t"), ESCAPE_CONTROLS);
    column += terminal_columns(piece);
    int padding = rest ? TAB_COLUMNS - (int)(column % TAB_COLUMNS) : 0;
    fprintf(stream, "%s%*s", piece, padding, "");
    column += (size_t)padding;
    free(piece);
  }
  free(copy);
}

/* `mark` and `remark` may each be NULL. */
static void write_margin(const struct listing *listing, const struct line_mark *mark,
                         const char *remark) {
  const struct terminal *terminal = listing->terminal;
  struct number_text count = {""};
  enum style style = STYLE_PLAIN;
  if (mark && mark->counted) {
    count = integer_text(mark->count);
    if (mark->count == 0)
      style = STYLE_DIM;
    else if (mark->count > listing->hottest / HOT_FRACTION)
      style = STYLE_RED;
  }
  fprintf(terminal->stream, "%*s", listing->count_columns - (int)strlen(count.text), "");
  write_styled(terminal, style, count.text);
  if (listing->remark_columns == 0)
    return;
  char *shown = text_escape(remark ? remark : "", ESCAPE_CONTROLS);
  terminal_shorten(terminal, shown, (size_t)listing->remark_columns);
  fputs("  ", terminal->stream);
  write_styled(terminal, STYLE_CYAN, shown);
  fprintf(terminal->stream, "%*s", listing->remark_columns - (int)terminal_columns(shown), "");
  free(shown);
}

static void write_line(const struct listing *listing, size_t line, const struct line_mark *mark) {
  const struct terminal *terminal = listing->terminal;
  size_t remark_count = mark ? mark->remark_count : 0;
  write_margin(listing, mark, remark_count ? mark->remarks[0] : NULL);
  fprintf(terminal->stream, "  %s%*zu |%s", terminal_style(terminal, STYLE_DIM),
          listing->line_columns, line, terminal_style(terminal, STYLE_PLAIN));
  if (line <= listing->text->line_count && listing->text->lines[line - 1][0]) {
    fputc(' ', terminal->stream);
    write_code(terminal->stream, listing->text->lines[line - 1]);
  }
  fputc('\n', terminal->stream);
  for (size_t i = 1; i < remark_count; i++) {
    write_margin(listing, NULL, mark->remarks[i]);
    fprintf(terminal->stream, "  %*s ", listing->line_columns, "");
    write_styled(terminal, STYLE_DIM, "|");
    fputc('\n', terminal->stream);
  }
}

/* The unmarked lines from `first` to before `end`, as far as the text has them. */
static void write_lines(const struct listing *listing, size_t first, size_t end) {
  for (size_t line = first; line < end && line <= listing->text->line_count; line++)
    write_line(listing, line, NULL);
}

void listing_write(const struct terminal *terminal, const struct marked_file *file,
                   const struct source_text *text, const char *warning, size_t context) {
  struct listing listing = measure(terminal, file, text);
  if (context > UINT32_MAX)
    context = UINT32_MAX;
  write_styled(terminal, STYLE_BOLD, text->problem ? file->path : text->path);
  fputc('\n', terminal->stream);
  if (warning) {
    fputs("note: ", terminal->stream);
    write_styled(terminal, STYLE_YELLOW, warning);
    fputc('\n', terminal->stream);
  }
  size_t next = 1; /* the first line that has been neither printed nor passed over */
  for (size_t i = 0; i < file->mark_count; i++) {
    size_t line = file->marks[i].line;
    if (line - next > context) {
      if (i > 0 && !text->problem)
        fputs("--\n", terminal->stream);
      next = line - context;
    }
    write_lines(&listing, next, line);
    write_line(&listing, line, &file->marks[i]);
    next = line + 1 + context;
    if (i + 1 < file->mark_count && file->marks[i + 1].line < next)
      next = file->marks[i + 1].line;
    write_lines(&listing, line + 1, next);
  }
}
