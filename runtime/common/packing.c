#include "common/packing.h"

#include "common/bytes.h"

static inline uint32_t read_number(const uint8_t **in) {
  uint32_t number = 0;
  for (int shift = 0;; shift += 7) {
    uint32_t byte = *(*in)++;
    number |= (byte & 0x7f) << shift;
    if (byte < 0x80)
      return number;
  }
}

/* `stride` is the words in a row. A repeat copies differences, which are read off the rows that are
 * done. */
static const uint8_t *unpack_column(uint32_t *column, size_t count, size_t stride,
                                    const uint8_t *in) {
  uint32_t *at = column, *end = column + count * stride, word = 0;
  while (at < end) {
    for (uint32_t literals = read_number(&in); literals > 0; literals--, at += stride) {
      uint32_t number = read_number(&in);
      *at = word += (number >> 1) ^ -(number & 1);
    }
    if (at == end)
      break;
    uint32_t length = read_number(&in);
    const uint32_t *from = at - read_number(&in) * stride;
    for (uint32_t above = from == column ? 0 : from[-stride]; length > 0; length--) {
      *at = word += *from - above;
      above = *from;
      at += stride;
      from += stride;
    }
  }
  return in;
}

static void unpack_bytes(char *at, size_t count, const uint8_t *in) {
  for (char *end = at + count; at < end;) {
    uint32_t literals = read_number(&in);
    tally_bytes_copy(at, in, literals);
    in += literals;
    if ((at += literals) == end)
      break;
    uint32_t length = read_number(&in), distance = read_number(&in);
    /* Whole chunks may run past the repeat, into what is yet to be written. */
    bool in_chunks = distance >= sizeof(tally_chunk) && at + length + sizeof(tally_chunk) <= end;
    const char *from = at - distance;
    for (uint32_t i = 0; in_chunks && i < length; i += sizeof(tally_chunk))
      *(tally_chunk *)(at + i) = *(const tally_chunk *)(from + i);
    for (uint32_t i = 0; !in_chunks && i < length; i++)
      at[i] = from[i];
    at += length;
  }
}

void tally_table_unpack(struct tally_table *table, const struct tally_table *packed) {
  *table = *packed;
  const uint8_t *in = (const uint8_t *)(packed + 1);
#define UNPACK(array, type)                                                                        \
  for (size_t column = 0, stride = sizeof(type) / 4; column < stride; column++)                    \
    in = unpack_column((uint32_t *)((char *)table + table->array.offset) + column,                 \
                       table->array.count, stride, in);
  TALLY_PACKED_ARRAYS(UNPACK)
  unpack_bytes((char *)table + table->strings.offset, table->strings.count, in);
}
