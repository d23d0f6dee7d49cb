/* Repeats are found through chains of the earlier places that start with the same few elements.
 * zlib would not do: the runtime has only the C library, and a window of 32 KiB misses most repeats
 * of long names. */
#include "pack/pack.h"

#include "rules/memory.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* A short text gains little, and is worth more where it can be read in the IR. */
enum { SHORTEST_PACKED_TEXT = 512 };
enum { SHORTEST_REPEAT = 4, MOST_TRIES = 32, MOST_HASH_BITS = 18 };

struct stream {
  const uint32_t *elements;
  size_t count;
  bool is_text;
  int hash_bits;
  /* Places plus 1: the latest for each hash, and for each place the one before it. */
  uint32_t *latest, *earlier;
  size_t chained;
};

struct repeat {
  uint32_t length, distance;
};

static void write_number(FILE *out, uint32_t number) {
  for (; number >= 0x80; number >>= 7)
    putc_unlocked((int)(number | 0x80), out);
  putc_unlocked((int)number, out);
}

static uint32_t *chain_of(const struct stream *stream, size_t place) {
  const uint32_t *at = stream->elements + place;
  uint32_t hash = ((at[0] * 257 + at[1]) * 257 + at[2]) * 257 + at[3];
  return &stream->latest[hash * UINT32_C(0x9e3779b1) >> (32 - stream->hash_bits)];
}

static struct repeat find_repeat(struct stream *stream, size_t place) {
  struct repeat best = {0, 0};
  if (place + SHORTEST_REPEAT > stream->count)
    return best;
  for (; stream->chained < place; stream->chained++) {
    uint32_t *latest = chain_of(stream, stream->chained);
    stream->earlier[stream->chained] = *latest;
    *latest = (uint32_t)stream->chained + 1;
  }
  const uint32_t *at = stream->elements + place;
  size_t rest = stream->count - place;
  uint32_t candidate = *chain_of(stream, place);
  for (int tries = MOST_TRIES; candidate && tries > 0 && best.length < rest; tries--) {
    const uint32_t *from = stream->elements + candidate - 1;
    uint32_t length = 0;
    while (length < rest && from[length] == at[length] && from[best.length] == at[best.length])
      length++;
    if (length > best.length)
      best = (struct repeat){length, (uint32_t)(at - from)};
    candidate = stream->earlier[candidate - 1];
  }
  /* A distance takes a byte for each 7 bits, and the two counts take one each. */
  uint32_t cost = 3 + (best.distance >= 1 << 7) + (best.distance >= 1 << 14);
  return best.length > cost ? best : (struct repeat){0, 0};
}

static void write_literals(FILE *out, const struct stream *stream, size_t start, size_t end) {
  write_number(out, (uint32_t)(end - start));
  for (const uint32_t *at = stream->elements + start; at < stream->elements + end; at++) {
    if (stream->is_text)
      putc_unlocked((int)*at, out);
    else
      write_number(out, (*at << 1) ^ -(*at >> 31));
  }
}

/* Frees `elements`. */
static void write_stream(FILE *out, uint32_t *elements, size_t count, bool is_text) {
  struct stream stream = {elements, count, is_text, 4, NULL, NULL, 0};
  while (stream.hash_bits < MOST_HASH_BITS && (size_t)1 << stream.hash_bits < count)
    stream.hash_bits++;
  stream.latest = tally_rules_allocate((((size_t)1 << stream.hash_bits) + count) * 4);
  stream.earlier = stream.latest + ((size_t)1 << stream.hash_bits);
  size_t written = 0;
  for (size_t place = is_text && count < SHORTEST_PACKED_TEXT ? count : 0; place < count;) {
    struct repeat repeat = find_repeat(&stream, place);
    if (repeat.length == 0 || find_repeat(&stream, place + 1).length > repeat.length + 1) {
      place++;
      continue;
    }
    write_literals(out, &stream, written, place);
    write_number(out, repeat.length);
    write_number(out, repeat.distance);
    written = place += repeat.length;
  }
  if (written < count)
    write_literals(out, &stream, written, count);
  free(stream.latest);
  free(elements);
}

static void write_columns(FILE *out, const uint32_t *words, size_t count, size_t stride) {
  for (size_t column = 0; column < stride; column++) {
    uint32_t *differences = tally_rules_allocate((count + 1) * 4), above = 0;
    for (size_t row = 0; row < count; row++) {
      differences[row] = words[row * stride + column] - above;
      above += differences[row];
    }
    write_stream(out, differences, count, false);
  }
}

char *tally_table_pack(const struct tally_table *table, size_t *size) {
  char *packed = NULL;
  FILE *out = open_memstream(&packed, size);
  if (!out)
    return NULL;
  fwrite(table, sizeof *table, 1, out);
  const unsigned char *bytes = (const unsigned char *)table;
#define PACK(array, type)                                                                          \
  write_columns(out, (const uint32_t *)(bytes + table->array.offset), table->array.count,          \
                sizeof(type) / 4);
  TALLY_PACKED_ARRAYS(PACK)
  uint32_t *text = tally_rules_allocate((table->strings.count + 1) * sizeof *text);
  for (size_t i = 0; i < table->strings.count; i++)
    text[i] = bytes[table->strings.offset + i];
  write_stream(out, text, table->strings.count, true);
  return fclose(out) == 0 ? packed : NULL;
}
