/* Buffered text, without stdio: no allocation, no locale, no locks. */
#ifndef TALLY_COMMON_OUT_H
#define TALLY_COMMON_OUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct tally_out {
  char *start, *next, *end;
  /* Takes the buffer when it is full; returns 0 or an errno. Without one, the text is cut. */
  int (*sink)(void *context, const char *text, size_t size);
  void *context;
  int error; /* the first; whatever follows it is discarded */
};

struct tally_out tally_out_to_buffer(char *buffer, size_t size);

/* Returns `error`. */
int tally_out_flush(struct tally_out *out);
/* Ends a buffer's text with NUL and returns it. */
const char *tally_out_string(struct tally_out *out);

void tally_out_bytes(struct tally_out *out, const char *bytes, size_t size);
void tally_out_text(struct tally_out *out, const char *text);
void tally_out_char(struct tally_out *out, char byte);
/* `lead`, then `text` with the escapes of docs/format.md; a byte becomes at most four. */
void tally_out_escaped(struct tally_out *out, const char *lead, const char *text);
/* The same without a lead, for a text whose NUL is known to be at `length`. */
void tally_out_escaped_bytes(struct tally_out *out, const char *text, size_t length);
/* `lead`, then a number. */
void tally_out_field(struct tally_out *out, const char *lead, int64_t number);
void tally_out_unsigned(struct tally_out *out, const char *lead, uint64_t number);
void tally_out_hex(struct tally_out *out, const char *lead, uint64_t number);
/* `lead`, then text that strtod reads back exactly and that never looks like an integer. */
void tally_out_real(struct tally_out *out, const char *lead, double number);

/* The length of the UTF-8 character that starts `text`; 0 if it is malformed or NUL. Unlike
 * mbrtowc, this does not depend on the locale. */
size_t tally_utf8_decode(const char *text, uint32_t *code);
/* C0 and C1 controls, line separators, and the marks that change the direction of text. */
bool tally_is_control(uint32_t code);

#endif
