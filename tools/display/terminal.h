/* What a stream can show, and text fitted to it. */
#ifndef TALLY_DISPLAY_TERMINAL_H
#define TALLY_DISPLAY_TERMINAL_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

struct terminal {
  FILE *stream;
  size_t width;          /* COLUMNS, else the terminal's; 0 for no limit, as in a file or pipe */
  bool colour;           /* on a terminal, unless NO_COLOR is set */
  bool unicode;          /* the locale is UTF-8 */
  char folder[PATH_MAX]; /* the working one; "" if unknown */
};

struct terminal terminal_of(FILE *stream);

enum style { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_RED, STYLE_YELLOW, STYLE_GREEN, STYLE_CYAN };

/* The escape sequence that switches to a style; "" without colour. */
const char *terminal_style(const struct terminal *terminal, enum style style);

/* A path as it is shown: relative, if it lies in the working folder. */
const char *terminal_path(const struct terminal *terminal, const char *path);

/* Escapes a sentence, and prints it after `lead`, wrapped to the width. */
void terminal_paragraph(const struct terminal *terminal, enum style style, const char *lead,
                        const char *format, ...) __attribute__((format(printf, 4, 5)));

/* The columns that escaped text (see support/text.h) takes. */
size_t terminal_columns(const char *text);

/* What stands for text that is left out. Patterns take it as a wildcard. */
const char *terminal_ellipsis(const struct terminal *terminal);

/* Shortens an escaped name, in place, to at most `columns`. Template arguments and parameters give
 * way to an ellipsis first, the innermost before the outer, then namespaces, and last the middle.
 */
void terminal_shorten(const struct terminal *terminal, char *name, size_t columns);

#endif
