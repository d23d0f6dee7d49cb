#include "support/number.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct number number_integer(int128 value) {
  return (struct number){.type = NUMBER_INTEGER, .integer = value};
}

struct number number_real(double value) {
  return (struct number){.type = NUMBER_REAL, .real = value};
}

double number_as_double(struct number number) {
  return number.type == NUMBER_INTEGER ? (double)number.integer : number.real;
}

/* printf has no conversion for 128 bits. */
static struct number_text digits_text(bool negative, uint128 magnitude) {
  struct number_text result;
  char *end = result.text + sizeof result.text, *first = end;
  *--first = '\0';
  for (; magnitude > UINT64_MAX; magnitude /= 10)
    *--first = (char)('0' + magnitude % 10);
  uint64_t rest = (uint64_t)magnitude;
  do {
    *--first = (char)('0' + rest % 10);
    rest /= 10;
  } while (rest);
  if (negative)
    *--first = '-';
  memmove(result.text, first, (size_t)(end - first));
  return result;
}

struct number_text integer_text(int128 value) {
  return digits_text(value < 0, value < 0 ? -(uint128)value : (uint128)value);
}

struct number_text unsigned_text(uint128 value) { return digits_text(false, value); }

struct number_text real_text(double value) {
  struct number_text result;
  for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
    snprintf(result.text, sizeof result.text, "%.*g", digits, value);
    if (strtod(result.text, NULL) == value)
      break;
  }
  return result;
}

struct number_text number_text(struct number number) {
  if (number.type == NUMBER_NONE)
    return (struct number_text){"null"};
  return number.type == NUMBER_INTEGER ? integer_text(number.integer) : real_text(number.real);
}

bool parse_unsigned(const char *text, uint128 *value) {
  uint128 result = 0;
  do {
    if (*text < '0' || *text > '9' || __builtin_mul_overflow(result, (uint128)10, &result) ||
        __builtin_add_overflow(result, (uint128)(*text - '0'), &result))
      return false;
  } while (*++text);
  *value = result;
  return true;
}

bool parse_percentage(const char *text, double *share) {
  char *end = NULL;
  double percent = strtod(text, &end);
  /* A bare 0.05 could mean 5% or 0.05%. */
  bool has_unit = strcmp(end, "%") == 0 || (percent == 0 && !*end);
  *share = percent / 100;
  return end != text && has_unit && isfinite(percent) && percent >= 0;
}

size_t scan_int64(const char *text, int64_t *value) {
  const char *first = text + (*text == '-'), *end = first;
  uint64_t magnitude = 0;
  for (; *end >= '0' && *end <= '9'; end++)
    magnitude = 10 * magnitude + (uint64_t)(*end - '0');
  *value = (int64_t)(first > text ? -magnitude : magnitude);
  return end == first || end - first > 18 ? 0 : (size_t)(end - text);
}

bool parse_integer(const char *text, int128 least, int128 most, int128 *value) {
  int64_t narrow = 0;
  size_t length = scan_int64(text, &narrow);
  *value = narrow;
  if (length > 0)
    return !text[length] && least <= narrow && narrow <= most;
  bool negative = *text == '-';
  uint128 magnitude = 0;
  if (!parse_unsigned(text + negative, &magnitude) || magnitude >> 127)
    return false;
  *value = negative ? -(int128)magnitude : (int128)magnitude;
  return least <= *value && *value <= most;
}

bool parse_int64(const char *text, int64_t *value) {
  int128 wide = 0;
  if (!parse_integer(text, INT64_MIN, INT64_MAX, &wide))
    return false;
  *value = (int64_t)wide;
  return true;
}

bool parse_real(const char *text, double *value) {
  char *end = NULL;
  *value = strtod(text, &end);
  return end != text && *end == '\0' && !isspace((unsigned char)*text);
}
