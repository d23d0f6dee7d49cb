#include "support/text.h"

#include "common/out.h"
#include "support/memory.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_ESCAPE = sizeof "\\xHH" - 1 };

static const char short_escapes[] = "\\tnr", short_escaped[] = "\\\t\n\r";

/* How many of the first bytes may stand as they are. */
static size_t plain_length(const char *text, enum escaping escaping) {
  for (const char *next = text;;) {
    while (*next >= ' ' && *next <= '~' && *next != '\\')
      next++;
    uint32_t code = 0;
    size_t length = *next ? tally_utf8_decode(next, &code) : 0;
    if (length == 0 || (escaping >= ESCAPE_CONTROLS && tally_is_control(code)) ||
        (escaping == ESCAPE_DUMP && code == '\\'))
      return (size_t)(next - text);
    next += length;
  }
}

bool text_is_plain(const char *text, enum escaping escaping) {
  return text[plain_length(text, escaping)] == '\0';
}

static size_t escape_byte(char out[LONGEST_ESCAPE + 1], char byte) {
  const char *known = strchr(short_escaped, byte);
  if (known)
    return (size_t)snprintf(out, LONGEST_ESCAPE + 1, "\\%c", short_escapes[known - short_escaped]);
  return (size_t)snprintf(out, LONGEST_ESCAPE + 1, "\\x%02x", (unsigned char)byte);
}

void text_write(FILE *stream, const char *text, enum escaping escaping) {
  for (;; text++) {
    size_t plain = plain_length(text, escaping);
    fwrite(text, 1, plain, stream);
    text += plain;
    if (!*text)
      return;
    char escape[LONGEST_ESCAPE + 1];
    fwrite(escape, 1, escape_byte(escape, *text), stream);
  }
}

char *text_escape(const char *text, enum escaping escaping) {
  size_t plain = plain_length(text, escaping);
  char *result = memory_new(plain + LONGEST_ESCAPE * strlen(text + plain) + 1, 1), *out = result;
  for (;;) {
    out = mempcpy(out, text, plain);
    text += plain;
    if (!*text)
      return result;
    out += escape_byte(out, *text++);
    plain = plain_length(text, escaping);
  }
}

/* Reads the escape that follows a backslash. Returns its length, or 0. */
static size_t unescape_byte(const char *text, char *byte) {
  const char *known = *text ? strchr(short_escapes, *text) : NULL;
  if (known) {
    *byte = short_escaped[known - short_escapes];
    return 1;
  }
  if (*text != 'x' || !isxdigit((unsigned char)text[1]) || !isxdigit((unsigned char)text[2]))
    return 0;
  *byte = (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
  return *byte ? 3 : 0;
}

bool text_unescape(char *text) {
  char *out = strchrnul(text, '\\');
  for (const char *next = out; *next; out++) {
    *out = *next++;
    if (*out != '\\')
      continue;
    size_t length = unescape_byte(next, out);
    if (length == 0)
      return false;
    next += length;
  }
  *out = '\0';
  return true;
}
