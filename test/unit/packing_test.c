#include "pack/pack.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

/* Copies of earlier bytes, near and far, between runs of random ones from an alphabet of `letters`.
 */
static void fill(unsigned char *bytes, size_t size, unsigned letters, unsigned *seed) {
  for (size_t at = 0; at < size;) {
    size_t distance = at && rand_r(seed) % 2 ? 1 + ((size_t)rand_r(seed) % at) : 0;
    for (int length = 1 + (rand_r(seed) % 300); length > 0 && at < size; length--, at++)
      bytes[at] = distance ? bytes[at - distance] : (unsigned char)(rand_r(seed) % letters);
  }
}

static struct tally_table *random_table(unsigned seed) {
  struct tally_table header = {.abi_version = TALLY_ABI_VERSION, .size = sizeof header};
  unsigned most = 1U << (seed % 10);
#define PLACE(array, type)                                                                         \
  header.array = (struct tally_array){header.size, rand_r(&seed) % most};                          \
  header.size += header.array.count * sizeof(type);
  TALLY_PACKED_ARRAYS(PLACE)
  most *= 100;
  PLACE(strings, char)
  struct tally_table *table = malloc(header.size);
  *table = header;
  fill((unsigned char *)(table + 1), header.size - sizeof header, seed % 3 ? 256 : 2, &seed);
  return table;
}

static void unpacking_gives_the_table_back(void **state) {
  for (unsigned seed = 0; seed < 200; seed++) {
    struct tally_table *table = random_table(seed), *back = calloc(1, table->size);
    size_t size = 0;
    char *packed = tally_table_pack(table, &size);
    tally_table_unpack(back, (const struct tally_table *)packed);
    assert_memory_equal(table, back, table->size);
    free(packed);
    free(back);
    free(table);
  }
}

/* A column that rises evenly is one word and one repeat, so 10,000 rows need under a byte in 100.
 */
static void even_columns_take_no_room(void **state) {
  enum { COUNT = 10000 };
  struct tally_table *table = calloc(1, sizeof *table + (COUNT * sizeof(struct tally_probe)));
  struct tally_probe *probes = (struct tally_probe *)(table + 1);
  table->probes = (struct tally_array){sizeof *table, COUNT};
  for (uint32_t i = 0; i < COUNT; i++)
    probes[i] = (struct tally_probe){.owner = UINT64_MAX / 3, .name = 7, .slot = i, .line = 2 * i};
  size_t size = 0;
  free(tally_table_pack(table, &size));
  assert_in_range(size - sizeof *table, 1, COUNT / 100);
  free(table);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(unpacking_gives_the_table_back),
                                     cmocka_unit_test(even_columns_take_no_room)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
