#include "top/rates.h"

#include "unit.h"

#include <math.h>

enum { SECOND = 1000000000 };

static void update(struct rates *rates, int64_t start_ns, int64_t now_ns, int64_t a, int64_t b) {
  struct profile snapshot = {.runs = 1, .start_ns = start_ns};
  profile_record(&snapshot, &(struct record_key){.name = "a"})->number.value = a;
  profile_record(&snapshot, &(struct record_key){.name = "b"})->number.value = b;
  rates_update(rates, &snapshot, now_ns);
  rates_sort(rates, ORDER_RATE, false);
  profile_free(&snapshot);
}

static void rate_is_change_over_time(void **state) {
  struct rates rates = {0};
  update(&rates, 1, SECOND, 1000, 0);
  assert_true(isnan(rates.rows[0].per_second));
  update(&rates, 1, SECOND + SECOND / 2, 1010, 200);
  assert_string_equal(rates.rows[0].series->name, "b");
  assert_float_equal(rates.rows[0].per_second, 400, 0);
  assert_float_equal(rates.rows[1].per_second, 20, 0);
  assert_int_equal(rates.rows[1].total, 1010);
  rates_free(&rates);
}

static void restarted_program_has_no_rate_at_first(void **state) {
  struct rates rates = {0};
  update(&rates, 1, SECOND, 1000, 0);
  update(&rates, 2, SECOND + SECOND, 5, 0);
  assert_true(isnan(rates.rows[0].per_second));
  rates_free(&rates);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(rate_is_change_over_time),
      cmocka_unit_test(restarted_program_has_no_rate_at_first),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
