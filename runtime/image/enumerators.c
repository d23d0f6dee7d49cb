#include "image/enumerators.h"

#include "common/bytes.h"

struct tally_enum_breakdown {
  const char *name, *file;
  size_t length;
  const char *list; /* as in tally_probe; empty if two probes disagree */
};

/* The place that has the breakdown, or else the free one for it. */
static struct tally_enum_breakdown *place_of(const struct tally_enumerators *enumerators,
                                             const char *name, size_t length, const char *file) {
  for (uint64_t hash = tally_bytes_hash(0, name, length);; hash++) {
    struct tally_enum_breakdown *place = &enumerators->places[hash & enumerators->mask];
    if (!place->name || (place->length == length && tally_bytes_equal(place->name, name, length) &&
                         tally_bytes_same(place->file, file)))
      return place;
  }
}

static void add(struct tally_enumerators *enumerators, const struct tally_table *table,
                const struct tally_probe *probe) {
  const char *name = tally_table_string(table, probe->name);
  const char *file = tally_table_string(table, probe->flags & TALLY_PROBE_LOCAL ? probe->file : 0);
  const char *list = tally_table_string(table, probe->text);
  size_t length = tally_bytes_length(name);
  struct tally_enum_breakdown *place = place_of(enumerators, name, length, file);
  bool agrees = !place->name || tally_bytes_same(place->list, list);
  *place = (struct tally_enum_breakdown){name, file, length, agrees ? list : ""};
}

/* Counts the probes that have a list, and adds them if the table has been made. */
static size_t walk(struct tally_enumerators *enumerators, const struct tally_image *image) {
  size_t count = 0;
  struct tally_cursor cursor = {0, 0};
  for (const struct tally_block *block; (block = tally_image_next(image, &cursor));) {
    if (block->kind != TALLY_BLOCK_MODULE)
      continue;
    const struct tally_table *table = tally_image_table((const void *)block);
    const struct tally_probe *probes = tally_table_array(table, table->probes);
    for (uint32_t i = 0; i < table->probes.count; i++) {
      if (probes[i].key != TALLY_KEY_VALUE || !probes[i].text)
        continue;
      if (enumerators->places)
        add(enumerators, table, &probes[i]);
      count++;
    }
  }
  return count;
}

bool tally_enumerators_collect(struct tally_enumerators *enumerators,
                               const struct tally_image *image, struct tally_pool *pool) {
  size_t count = walk(enumerators, image), size = 2;
  if (count == 0)
    return true;
  while (size < 2 * count)
    size *= 2;
  enumerators->mask = size - 1;
  enumerators->places = tally_pool_take(pool, size * sizeof *enumerators->places);
  return enumerators->places && walk(enumerators, image);
}

const char *tally_enumerators_find(const struct tally_enumerators *enumerators, const char *row,
                                   const char *file, size_t *length) {
  size_t start = enumerators->places ? tally_bytes_length(row) : 0;
  while (start > 0 && row[start - 1] != '/')
    start--;
  const char *item = start ? place_of(enumerators, row, start - 1, file ? file : "")->list : NULL;
  for (const char *end; item && (end = tally_bytes_find_char(item, ',')); item = end + 1) {
    const char *equals = tally_bytes_after(item, row + start);
    if (equals && equals < end && *equals == '=') {
      *length = (size_t)(end - equals - 1);
      return equals + 1;
    }
  }
  return NULL;
}
