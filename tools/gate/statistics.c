#include "gate/statistics.h"

#include <math.h>
#include <nifti/nifticdf.h>

/* runs * squares - sum², which is runs * (runs - 1) times the variance. Exact where it fits, so
 * that a constant count has no spread at all. */
static long double scatter(uint128 squares, int128 sum, int64_t runs) {
  uint128 scaled = 0, square = (uint128)sum * (uint128)sum;
  if (__builtin_mul_overflow(squares, (uint128)runs, &scaled))
    return fmaxl(0, (long double)squares * runs - (long double)square);
  return scaled >= square ? (long double)(scaled - square) : -1;
}

struct estimate estimate_of(const struct total *total, int64_t runs) {
  struct estimate estimate = {.deviation = -1, .runs = (double)(runs ? runs : 1)};
  estimate.mean = (double)total->value / estimate.runs;
  int128 known = (int128)total->value - total->loose;
  if (runs < 2 || total->squares == ~(uint128)0 || (total->loose && known == 0))
    return estimate;
  long double spread = scatter(total->squares, known, runs);
  if (spread < 0)
    return estimate;
  estimate.deviation = (double)sqrtl(spread / runs / (runs - 1));
  /* The part that belongs to no known run is taken to vary in step with the rest. */
  if (total->loose)
    estimate.deviation *= fabs((double)total->value / (double)known);
  return estimate;
}

/* With a run of 0, the other runs' squares would add up to at least sum² / (runs - 1). */
bool in_every_run(const struct total *total, int64_t runs) {
  return runs < 2 || scatter(total->squares, (int128)total->value - total->loose, runs - 1) < 0;
}

static uint128 greatest_common_divisor(uint128 a, uint128 b) {
  return b ? greatest_common_divisor(b, a % b) : a;
}

/* The square of a step divides both the square of a sum and the sum of the squares. */
double common_step(const struct total totals[SIDES]) {
  uint128 square = 0;
  for (int side = 0; side < SIDES && square != 1; side++) {
    uint128 sum = (uint128)((int128)totals[side].value - totals[side].loose);
    square = greatest_common_divisor(sum * sum, square);
    square = greatest_common_divisor(totals[side].squares, square);
  }
  return fmax(1, sqrt((double)square));
}

double student_tail(double t, double degrees) {
  double below = 0, above = 0;
  cumt(&t, &degrees, &below, &above);
  return above;
}

/* Two t-tests, each of which keeps its level when the variances differ. Student's pooled test is
 * exact if their ratio is known, so it is made for the worst ratio that is allowed, which is one of
 * the two extremes. Hsu's test holds for any ratio: it is Welch's statistic with the degrees of
 * freedom of the smaller side, and is the stronger where both sides have many runs. Welch's own
 * degrees of freedom will not do, since they are highest just when a few runs agree by chance. */
static double t_test(const struct estimate sides[SIDES], const struct allowance *allowance) {
  double difference = fabs(sides[AFTER].mean - sides[BEFORE].mean);
  double degrees[SIDES], scatters[SIDES], welch = 0, pooled = 0;
  for (int side = 0; side < SIDES; side++) {
    degrees[side] = sides[side].deviation < 0 ? 0 : sides[side].runs - 1;
    scatters[side] = degrees[side] * pow(sides[side].deviation, 2);
    welch += pow(sides[side].deviation, 2) / sides[side].runs;
  }
  double all_degrees = degrees[BEFORE] + degrees[AFTER];
  for (int side = 0; side < SIDES; side++) {
    double ratio = allowance->ratios[side];
    double variance = (scatters[side] / ratio + scatters[!side]) / all_degrees;
    pooled = fmax(pooled, variance * (ratio / sides[side].runs + 1 / sides[!side].runs));
  }
  double chance =
      student_tail(difference / sqrt(pooled), fmin(all_degrees, allowance->most_degrees));
  double least_degrees = fmin(degrees[BEFORE], degrees[AFTER]);
  return least_degrees ? fmin(chance, student_tail(difference / sqrt(welch), least_degrees))
                       : chance;
}

/* Counts and times tend to vary in proportion to their size, so their logarithms are compared. That
 * is sound only well away from 0. */
double chance_of_difference(const struct estimate sides[SIDES], const struct allowance *allowance) {
  struct estimate plain[SIDES], logarithms[SIDES];
  bool positive = true;
  for (int side = 0; side < SIDES; side++) {
    struct estimate *estimate = &plain[side];
    *estimate = sides[side];
    if (estimate->deviation >= 0)
      estimate->deviation = fmax(estimate->deviation, allowance->step / sqrt(12));
    positive &= estimate->mean > 2 * fmax(estimate->deviation, 0);
    logarithms[side] = (struct estimate){log(estimate->mean), estimate->deviation / estimate->mean,
                                         estimate->runs};
  }
  if (!positive)
    return t_test(plain, allowance);
  /* One low run is far out on a logarithmic scale, and has no spread to show that it was chance. */
  enum side lower = sides[BEFORE].mean < sides[AFTER].mean ? BEFORE : AFTER;
  return fmax(t_test(logarithms, allowance),
              sides[lower].deviation < 0 ? t_test(plain, allowance) : 0);
}
