/* The statistics behind `tally diff --fail-above`, and seeded trials of the gate. */
#include "gate/diff.h"
#include "unit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void assert_near(double actual, double expected, double tolerance) {
  if (!(fabs(actual - expected) <= tolerance * fabs(expected)))
    fail_msg("%.9g is not near %.9g", actual, expected);
}

static void student_agrees_with_closed_forms_and_tables(void **state) {
  (void)state;
  static const double points[] = {0, 0.1, 1, 3, 50, 1e4};
  for (size_t i = 0; i < COUNT_OF(points); i++) {
    double t = points[i];
    assert_near(student_tail(t, 1), 0.5 - atan(t) / M_PI, 1e-6);
    assert_near(student_tail(t, 2), 0.5 - t / (2 * sqrt(2 + t * t)), 1e-6);
  }
  assert_near(student_tail(2.228, 10), 0.025, 0.002);
  assert_near(student_tail(3.610, 18), 0.001, 0.002);
  assert_near(student_tail(5, 1e6), erfc(5 / sqrt(2)) / 2, 0.002);
}

static void spread_comes_from_the_squares(void **state) {
  (void)state;
  /* Runs of 2, 4 and 6. */
  struct estimate estimate = estimate_of(&(struct total){12, 0, 56}, 3);
  assert_near(estimate.mean, 4, 0);
  assert_near(estimate.deviation, 2, 1e-12);
  assert_near(estimate_of(&(struct total){24, 12, 56}, 3).deviation, 4, 1e-12);
  assert_true(estimate_of(&(struct total){12, 12, 0}, 3).deviation < 0);
  assert_true(estimate_of(&(struct total){12, 0, 144}, 1).deviation < 0);
  int64_t large = (INT64_C(1) << 60) + 1;
  assert_near(estimate_of(&(struct total){3 * large, 0, (uint128)3 * large * large}, 3).deviation,
              0, 0);
  assert_true(in_every_run(&(struct total){12, 0, 56}, 3));
  assert_false(in_every_run(&(struct total){12, 0, 72}, 3));
}

enum { RUNS = 10, ROWS = 2000, TRIALS = 20, LOOP = 300 };

static double uniform(unsigned *seed) { return (double)rand_r(seed) / RAND_MAX; }

/* Row i averages 10^(i / 300), so the loop is one of the smaller. Each varies by 20% either way. */
static struct profile ten_runs(unsigned *seed, int loop_factor) {
  struct profile profile = {.runs = RUNS};
  for (int row = 0; row < ROWS; row++) {
    char name[32];
    snprintf(name, sizeof name, "loop/f/%d", row);
    struct record *record =
        profile_record(&profile, &(struct record_key){.kind = KIND_COUNT, .name = name});
    double mean = row == LOOP ? 1000.0 * loop_factor : pow(10, row / 300.0);
    for (int run = 0; run < RUNS; run++) {
      double count = floor(mean * (0.8 + 0.4 * uniform(seed)) + uniform(seed));
      struct total share = total_of((int64_t)count, 1);
      total_add(&record->number, &share, &record->overflow);
    }
  }
  return profile;
}

static void noise_passes_and_a_doubled_loop_fails(void **state) {
  (void)state;
  const struct diff_options options = {.gate = true, .threshold = 0.05};
  int passed = 0;
  for (unsigned trial = 1; trial <= TRIALS; trial++) {
    unsigned seed = trial;
    struct profile before = ten_runs(&seed, 1), again = ten_runs(&seed, 1);
    struct profile doubled = ten_runs(&seed, 2);
    struct diff same = diff_profiles(&before, &again, &options);
    passed += same.failures == 0;
    struct diff worse = diff_profiles(&before, &doubled, &options);
    assert_true(worse.changes[0]->fails);
    assert_string_equal(change_record(worse.changes[0])->name, "loop/f/300");
    diff_free(&same);
    diff_free(&worse);
    profile_free(&before);
    profile_free(&again);
    profile_free(&doubled);
  }
  assert_in_range(passed, TRIALS - 1, TRIALS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(student_agrees_with_closed_forms_and_tables),
      cmocka_unit_test(spread_comes_from_the_squares),
      cmocka_unit_test(noise_passes_and_a_doubled_loop_fails),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
