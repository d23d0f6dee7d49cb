/* Names and paths are arbitrary bytes. These functions write them as UTF-8 text, with `\t`, `\n`,
 * `\r` and `\xHH` for what may not stand as it is. */
#ifndef TALLY_SUPPORT_TEXT_H
#define TALLY_SUPPORT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

/* Each level also escapes what the ones before it do. */
enum escaping {
  ESCAPE_INVALID,  /* bytes that are not UTF-8: for formats with their own quoting */
  ESCAPE_CONTROLS, /* control characters, those that reorder text too: for terminals */
  ESCAPE_DUMP,     /* the backslash, so that text_unescape gives the same bytes back */
};

static inline bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Does it need no escape? */
bool text_is_plain(const char *text, enum escaping escaping);
void text_write(FILE *stream, const char *text, enum escaping escaping);
/* The caller frees the result. */
char *text_escape(const char *text, enum escaping escaping);
/* In place. False for an unknown escape, or one of a NUL. */
bool text_unescape(char *text);

#endif
