/* The whole product of two 64-bit numbers, which a 64-bit processor gives in one instruction. */
#ifndef TALLY_OS_COMPAT_MULTIPLY_H
#define TALLY_OS_COMPAT_MULTIPLY_H

#include <stdint.h>

struct tally_product {
  uint64_t low, high;
};

#ifdef __SIZEOF_INT128__

static inline struct tally_product tally_multiply(uint64_t a, uint64_t b) {
  __uint128_t product = (__uint128_t)a * b;
  return (struct tally_product){(uint64_t)product, (uint64_t)(product >> 64)};
}

/* The 64 bits of the product that start at bit `shift`, which is from 1 to 63. */
static inline uint64_t tally_multiply_shifted(uint64_t a, uint64_t b, unsigned shift) {
  return (uint64_t)((__uint128_t)a * b >> shift);
}

#else

static inline struct tally_product tally_multiply(uint64_t a, uint64_t b) {
  uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
  uint64_t middle = a_high * b_low + (a_low * b_low >> 32);
  uint64_t carry = (a_low * b_high + (uint32_t)middle) >> 32;
  return (struct tally_product){a * b, a_high * b_high + (middle >> 32) + carry};
}

static inline uint64_t tally_multiply_shifted(uint64_t a, uint64_t b, unsigned shift) {
  struct tally_product product = tally_multiply(a, b);
  return product.high << (64 - shift) | product.low >> shift;
}

#endif

#endif
