/* Exact numbers, and their text. */
#ifndef TALLY_SUPPORT_NUMBER_H
#define TALLY_SUPPORT_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef __int128 int128;
typedef unsigned __int128 uint128;

/* A field's value. NUMBER_NONE is, for instance, the least of no samples. */
struct number {
  enum { NUMBER_NONE, NUMBER_INTEGER, NUMBER_REAL } type;
  double real;
  int128 integer;
};

/* Returned by value, so `integer_text(n).text` can be an argument of printf. */
struct number_text {
  char text[56];
};

struct number number_integer(int128 value);
struct number number_real(double value);
double number_as_double(struct number number);

struct number_text integer_text(int128 value);
struct number_text unsigned_text(uint128 value);
/* The fewest digits that read back as the same double. */
struct number_text real_text(double value);
/* "null" for NUMBER_NONE. */
struct number_text number_text(struct number number);

/* Each takes the whole of `text`, and refuses anything else and what is out of range. */
bool parse_unsigned(const char *text, uint128 *value);
bool parse_integer(const char *text, int128 least, int128 most, int128 *value);
bool parse_int64(const char *text, int64_t *value);
bool parse_real(const char *text, double *value);
/* "5%" is 0.05. */
bool parse_percentage(const char *text, double *share);

/* Reads the decimal integer that starts `text`, and returns its length. That is 0 if there is none,
 * or if it has more than the 18 digits that always fit. */
size_t scan_int64(const char *text, int64_t *value);

#endif
