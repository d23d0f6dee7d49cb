/* The runtime's string functions against the C library's, at every short length and alignment. */
#include "common/bytes.h"
#include "unit.h"

#include <string.h>

enum { LONGEST = 70, ALIGNMENTS = 16, ROOM = 128 };

/* Among zeros, and of the bytes that arithmetic on words most easily takes for them. */
static char *make_text(char *room, size_t offset, size_t length) {
  memset(room, 0, ROOM);
  for (size_t i = 0; i < length; i++)
    room[offset + i] = "\x01\x80\xff\x7fz"[i % 5];
  return room + offset;
}

static void measures_copies_and_compares(void **state) {
  _Alignas(ALIGNMENTS) char room[ROOM], copy[ROOM], expected[ROOM];
  for (size_t offset = 0; offset < ALIGNMENTS; offset++) {
    for (size_t length = 0; length <= LONGEST; length++) {
      const char *text = make_text(room, offset, length);
      assert_int_equal(tally_bytes_length(text), length);
      memset(copy, '-', ROOM);
      memset(expected, '-', ROOM);
      char *to = copy + ALIGNMENTS;
      tally_bytes_copy(to, text, length);
      memcpy(expected + ALIGNMENTS, text, length);
      assert_memory_equal(copy, expected, ROOM);
      assert_true(tally_bytes_equal(to, text, length));
      for (size_t i = 0; i < length; i++) {
        to[i] ^= 1;
        assert_false(tally_bytes_equal(to, text, length));
        to[i] ^= 1;
      }
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(measures_copies_and_compares)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
