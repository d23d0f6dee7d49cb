/* The statistics behind `tally diff --fail-above`, and seeded trials of the gate. */
#include "gate/diff.h"
#include "gate_trials.h"
#include "unit.h"

#include <math.h>

static void assert_near(double actual, double expected, double tolerance) {
  if (!(fabs(actual - expected) <= tolerance * fabs(expected)))
    fail_msg("%.9g is not near %.9g", actual, expected);
}

static void student_agrees_with_closed_forms_and_tables(void **state) {
  static const double points[] = {0, 0.1, 1, 3, 50, 1e4};
  for (size_t i = 0; i < COUNT_OF(points); i++) {
    double t = points[i];
    assert_near(student_tail(t, 1), 0.5 - atan(t) / M_PI, 1e-6);
    assert_near(student_tail(t, 2), 0.5 - t / (2 * sqrt(2 + t * t)), 1e-6);
  }
  assert_near(student_tail(2.228, 10), 0.025, 0.002);
  assert_near(student_tail(3.610, 18), 0.001, 0.002);
  assert_near(student_tail(5, 1e6), erfc(5 / sqrt(2)) / 2, 0.002);
  assert_near(student_tail(7, 1e9), erfc(7 / sqrt(2)) / 2, 0.002);
}

static void spread_comes_from_the_squares(void **state) {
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

static void a_step_divides_every_run(void **state) {
  /* Runs of 0 and 300 against 100 and 100; then against 100 and 101. */
  assert_near(common_step((struct total[]){{300, 0, 90000}, {200, 0, 20000}}), 100, 0);
  assert_near(common_step((struct total[]){{300, 0, 90000}, {201, 0, 20201}}), 1, 0);
}

/* At the promised rate, these 2,240 trials would give 2.2 alarms, and over 8 once in 2,000 seeds.
 */
static void noise_passes_for_any_runs(void **state) {
  static const int runs[][2] = {{2, 2}, {3, 3}, {10, 10}, {1, 20}, {20, 1}, {20, 2}, {3, 20}};
  int alarms = 0;
  for (enum noise_model model = 0; model < NOISE_MODELS; model++)
    for (size_t i = 0; i < COUNT_OF(runs); i++)
      alarms += gate_failures(&(struct trial){model, runs[i][0], runs[i][1], 200, 0, false}, 40);
  assert_in_range(alarms, 0, 8);
}

static void regressions_fail(void **state) {
  static const struct trial trials[] = {
      {NORMAL, 10, 10, 500, 0.5, false},    {NORMAL, 30, 3, 500, 1, false},
      {NORMAL, 3, 30, 500, 1, false},       {NORMAL, 30, 1, 500, 1, false},
      {NORMAL, 1, 30, 500, 1, false},       {SKEWED_TIMES, 10, 10, 500, 1, false},
      {NOISIER_NEW, 10, 10, 500, 1, false}, {UNIFORM, 2, 2, 500, 1, true},
      {SMALL_COUNTS, 3, 3, 500, 1, true},   {NORMAL, 10, 10, 500, 0.05, true},
  };
  for (size_t i = 0; i < COUNT_OF(trials); i++)
    if (gate_failures(&trials[i], 10) < 9)
      fail_msg("the regression of trial %zu is missed", i);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(student_agrees_with_closed_forms_and_tables),
      cmocka_unit_test(spread_comes_from_the_squares),
      cmocka_unit_test(a_step_divides_every_run),
      cmocka_unit_test(noise_passes_for_any_runs),
      cmocka_unit_test(regressions_fail),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
