/* What a stream can show, and text fitted to it. */
#ifndef TALLY_RENDER_TERMINAL_H
#define TALLY_RENDER_TERMINAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

struct terminal {
  FILE *stream;
  size_t width; /* COLUMNS, else the terminal's; 0 for no limit, as in a file or pipe */
  bool colour;  /* on a terminal, unless NO_COLOR is set */
  bool unicode; /* the locale is UTF-8 */
};

struct terminal terminal_of(FILE *stream);

enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_RED, STYLE_YELLOW, STYLE_GREEN, STYLE_CYAN };

/* The escape sequence that switches to a style; "" without colour. */
const char *terminal_style(const struct terminal *terminal, enum style style);

/* The columns that escaped text (see profile/text.h) takes. */
size_t terminal_columns(const char *text);

/* Shortens an escaped name, in place, to at most `columns`. Template arguments and parameters give
 * way to an ellipsis first, the innermost before the outer, and then the middle does. */
void terminal_shorten(const struct terminal *terminal, char *name, size_t columns);

#endif
