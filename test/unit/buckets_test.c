#include "common/buckets.h"
#include "unit.h"

static void assert_range(int64_t value, uint32_t split, int64_t low, int64_t high) {
  struct tally_bucket_range range = tally_bucket_range(tally_bucket_of(value, split), split);
  assert_int_equal(range.low, low);
  assert_int_equal(range.high, high);
}

static void the_default_halves_each_power(void **state) {
  for (int64_t value = -3; value <= 3; value++)
    assert_range(value, TALLY_DEFAULT_SPLIT, value, value);
  assert_range(5, TALLY_DEFAULT_SPLIT, 4, 5);
  assert_range(6, TALLY_DEFAULT_SPLIT, 6, 7);
  assert_range(11, TALLY_DEFAULT_SPLIT, 8, 11);
  assert_range(-9, TALLY_DEFAULT_SPLIT, -11, -8);
  assert_range(INT64_MAX, TALLY_DEFAULT_SPLIT, INT64_C(3) << 61, INT64_MAX);
  assert_range(INT64_MIN, TALLY_DEFAULT_SPLIT, INT64_MIN, INT64_MIN);
}

static void narrower_ranges_come_first(void **state) {
  assert_range(9, 3, 8, 9);
  assert_range(10, 3, 10, 12);
  assert_range(13, 3, 13, 15);
  assert_range(9, 1, 8, 15);
}

static void ranges_cover_every_value_once(void **state) {
  for (uint32_t split = 1; split <= TALLY_MAX_SPLIT; split++) {
    uint32_t count = tally_bucket_count(split), half = count / 2;
    uint64_t next = (uint64_t)INT64_MIN;
    for (uint32_t place = 0; place < count; place++) {
      uint32_t bucket = place < half ? count - 1 - place : place - half;
      struct tally_bucket_range range = tally_bucket_range(bucket, split);
      assert_int_equal(range.low, next);
      assert_true(range.low <= range.high);
      assert_int_equal(tally_bucket_of(range.low, split), bucket);
      assert_int_equal(tally_bucket_of(range.high, split), bucket);
      next = (uint64_t)range.high + 1;
    }
    assert_int_equal(next, (uint64_t)INT64_MIN);
  }
}

static void the_formula_of_inline_code_agrees(void **state) {
  for (uint32_t power = 0, split = 1; split <= TALLY_MAX_SPLIT; power++, split *= 2) {
    for (uint64_t value = 0; value <= INT64_MAX; value += 1 + value / 101) {
      uint32_t shift = 63 - (uint32_t)__builtin_clzll(value | split) - power;
      assert_int_equal(tally_bucket_of((int64_t)value, split), shift * split + (value >> shift));
    }
  }
}

static void each_bucket_lies_within_one_of_the_merged_split(void **state) {
  for (uint32_t a = 1; a <= TALLY_MAX_SPLIT; a++) {
    for (uint32_t b = 1; b <= TALLY_MAX_SPLIT; b++) {
      uint32_t merged = tally_merged_split(a, b);
      assert_int_equal(merged != 0, a % b == 0 || b % a == 0);
      assert_int_equal(merged, tally_merged_split(b, a));
      for (uint32_t bucket = 0; merged && bucket < tally_bucket_count(a); bucket++) {
        struct tally_bucket_range range = tally_bucket_range(bucket, a);
        assert_int_equal(tally_bucket_of(range.low, merged), tally_bucket_of(range.high, merged));
      }
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_default_halves_each_power), cmocka_unit_test(narrower_ranges_come_first),
      cmocka_unit_test(ranges_cover_every_value_once),
      cmocka_unit_test(each_bucket_lies_within_one_of_the_merged_split),
      cmocka_unit_test(the_formula_of_inline_code_agrees)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
