#include "common/out.h"

#include "common/bytes.h"

#include <errno.h>

static const char hex_digits[] = "0123456789abcdef";

/* The last byte is kept for a NUL. */
struct tally_out tally_out_to_buffer(char *buffer, size_t size) {
  return (struct tally_out){buffer, buffer, buffer + size - 1, NULL, NULL, 0};
}

int tally_out_flush(struct tally_out *out) {
  if (!out->error && out->next > out->start)
    out->error = out->sink(out->context, out->start, (size_t)(out->next - out->start));
  out->next = out->start;
  return out->error;
}

const char *tally_out_string(struct tally_out *out) {
  *out->next = '\0';
  return out->start;
}

static __attribute__((noinline)) void make_room(struct tally_out *out) {
  if (out->sink)
    tally_out_flush(out);
  else
    out->error = ENAMETOOLONG;
}

void tally_out_char(struct tally_out *out, char byte) {
  if (out->next == out->end)
    make_room(out);
  if (out->next != out->end)
    *out->next++ = byte;
}

__attribute__((noinline)) void tally_out_bytes(struct tally_out *out, const char *bytes,
                                               size_t size) {
  char *next = out->next;
  for (const char *end = out->end; size > 0 && next != end; size--)
    *next++ = *bytes++;
  out->next = next;
  while (size--)
    tally_out_char(out, *bytes++);
}

__attribute__((noinline)) void tally_out_text(struct tally_out *out, const char *text) {
  char *next = out->next;
  for (const char *end = out->end; *text && next != end;)
    *next++ = *text++;
  out->next = next;
  while (*text)
    tally_out_char(out, *text++);
}

size_t tally_utf8_decode(const char *text, uint32_t *code) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  const unsigned char *bytes = (const unsigned char *)text;
  *code = bytes[0];
  if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
    return bytes[0] != 0 && bytes[0] < 0x80;
  size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
  *code &= 0x7fU >> length;
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80)
      return 0;
    *code = *code << 6 | (bytes[i] & 0x3fU);
  }
  bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
  return *code < least[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

bool tally_is_control(uint32_t code) {
  return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

static void escape(struct tally_out *out, unsigned char byte) {
  const char *named = byte == '\\'   ? "\\\\"
                      : byte == '\t' ? "\\t"
                      : byte == '\n' ? "\\n"
                      : byte == '\r' ? "\\r"
                                     : NULL;
  char numbered[] = {'\\', 'x', hex_digits[byte >> 4], hex_digits[byte & 15], '\0'};
  tally_out_text(out, named ? named : numbered);
}

/* Copies whole chunks while they need no escape, and returns how many bytes that took. Bytes from
 * 0x80 up are negative here. */
static size_t copy_plain_chunks(struct tally_out *out, const char *text, size_t length) {
  size_t room = (size_t)(out->end - out->next), most = length < room ? length : room, done = 0;
  char *to = out->next;
  while (most >= sizeof(tally_chunk) && done < most) {
    /* The last chunk overlaps the one before. */
    size_t at = most - done < sizeof(tally_chunk) ? most - sizeof(tally_chunk) : done;
    tally_chunk chunk = *(const tally_chunk *)(text + at);
    if (!tally_chunk_is_zero((chunk < ' ') | (chunk == 0x7f) | (chunk == '\\')))
      break;
    *(tally_chunk *)(to + at) = chunk;
    done = at + sizeof(tally_chunk);
  }
  out->next += done;
  return done;
}

void tally_out_escaped_bytes(struct tally_out *out, const char *text, size_t length) {
  for (const char *end = text + length; text < end;) {
    text += copy_plain_chunks(out, text, (size_t)(end - text));
    for (; text < end && *text >= ' ' && *text < 0x7f && *text != '\\'; text++)
      tally_out_char(out, *text);
    if (text == end)
      return;
    uint32_t code;
    size_t size = tally_utf8_decode(text, &code);
    if (size == 0 || code == '\\' || tally_is_control(code)) {
      escape(out, (unsigned char)*text++);
    } else {
      tally_out_bytes(out, text, size);
      text += size;
    }
  }
}

void tally_out_escaped(struct tally_out *out, const char *lead, const char *text) {
  tally_out_text(out, lead);
  tally_out_escaped_bytes(out, text, tally_bytes_length(text));
}

static void write_decimal(struct tally_out *out, const char *lead, bool negative,
                          uint64_t magnitude) {
  char digits[24], *first = digits + sizeof digits;
  do
    *--first = (char)('0' + magnitude % 10);
  while (magnitude /= 10);
  if (negative)
    *--first = '-';
  tally_out_text(out, lead);
  tally_out_bytes(out, first, (size_t)(digits + sizeof digits - first));
}

void tally_out_field(struct tally_out *out, const char *lead, int64_t number) {
  write_decimal(out, lead, number < 0, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

void tally_out_unsigned(struct tally_out *out, const char *lead, uint64_t number) {
  write_decimal(out, lead, false, number);
}

void tally_out_hex(struct tally_out *out, const char *lead, uint64_t number) {
  tally_out_text(out, lead);
  for (int shift = (63 - __builtin_clzll(number | 1)) / 4 * 4; shift >= 0; shift -= 4)
    tally_out_char(out, hex_digits[number >> shift & 15]);
}

/* Whole numbers are decimal; the rest are hexadecimal, which is exact without big arithmetic. */
void tally_out_real(struct tally_out *out, const char *lead, double number) {
  enum { FRACTION_BITS = 52, BIAS = 1023, NOT_FINITE = 0x7ff };
  uint64_t bits;
  tally_bytes_copy(&bits, &number, sizeof bits);
  int exponent = (int)(bits >> FRACTION_BITS & NOT_FINITE), power = exponent - BIAS;
  uint64_t fraction = bits << (64 - FRACTION_BITS);
  tally_out_text(out, lead);
  if (bits >> 63)
    tally_out_char(out, '-');
  if (exponent == NOT_FINITE) {
    tally_out_text(out, fraction ? "nan" : "inf");
  } else if (bits << 1 == 0 || (power >= 0 && power < 63 && fraction << power == 0)) {
    tally_out_field(out, "", (int64_t)__builtin_fabs(number));
    tally_out_text(out, ".0");
  } else {
    tally_out_text(out, exponent ? "0x1." : "0x0.");
    do
      tally_out_char(out, hex_digits[fraction >> 60]);
    while (fraction <<= 4);
    tally_out_field(out, "p", exponent ? power : 1 - BIAS);
  }
}
