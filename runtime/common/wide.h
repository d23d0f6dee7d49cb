/* Signed integers of 128 bits, which compilers for 32-bit processors lack. Totals are added up in
 * these, so that one which outgrows 64 bits is known to have done so. */
#ifndef TALLY_COMMON_WIDE_H
#define TALLY_COMMON_WIDE_H

#include <stdbool.h>
#include <stdint.h>

/* In two's complement. */
struct tally_wide {
  uint64_t low, high;
};

static inline struct tally_wide tally_wide_signed(int64_t value) {
  struct tally_wide wide = {(uint64_t)value, value < 0 ? UINT64_MAX : 0};
  return wide;
}

static inline struct tally_wide tally_wide_unsigned(uint64_t value) {
  struct tally_wide wide = {value, 0};
  return wide;
}

static inline bool tally_wide_is_negative(struct tally_wide value) { return value.high >> 63; }

static inline bool tally_wide_fits_signed(struct tally_wide value) {
  return value.high == tally_wide_signed((int64_t)value.low).high;
}

/* Both wrap. */
static inline struct tally_wide tally_wide_add(struct tally_wide a, struct tally_wide b) {
  struct tally_wide sum = {a.low + b.low, a.high + b.high + (a.low + b.low < a.low)};
  return sum;
}

static inline struct tally_wide tally_wide_subtract(struct tally_wide a, struct tally_wide b) {
  struct tally_wide difference = {a.low - b.low, a.high - b.high - (a.low < b.low)};
  return difference;
}

#endif
