#include "gate/statistics.h"

#include <math.h>

/* runs * squares - sum², which is runs * (runs - 1) times the variance. Exact where it fits, so
 * that a constant count has no spread at all. */
static long double scatter(uint128 squares, int128 sum, int64_t runs) {
  uint128 scaled = 0, square = (uint128)sum * (uint128)sum;
  if (__builtin_mul_overflow(squares, (uint128)runs, &scaled))
    return fmaxl(0, (long double)squares * runs - (long double)square);
  return scaled >= square ? (long double)(scaled - square) : -1;
}

struct estimate estimate_of(const struct total *total, int64_t runs) {
  struct estimate estimate = {(double)total->value / (double)(runs ? runs : 1), -1};
  int128 known = (int128)total->value - total->loose;
  if (runs < 2 || total->squares == ~(uint128)0 || (total->loose && known == 0))
    return estimate;
  long double spread = scatter(total->squares, known, runs);
  if (spread < 0)
    return estimate;
  estimate.deviation = (double)sqrtl(spread / runs / (runs - 1));
  /* What is loose is taken to vary in step with the rest. */
  if (total->loose)
    estimate.deviation *= fabs((double)total->value / (double)known);
  return estimate;
}

/* With a run of 0, the other runs' squares would add up to at least sum² / (runs - 1). */
bool in_every_run(const struct total *total, int64_t runs) {
  return runs < 2 || scatter(total->squares, (int128)total->value - total->loose, runs - 1) < 0;
}

/* The continued fraction of the incomplete beta function (DLMF 8.17.22), by Lentz's method. */
static double beta_fraction(double a, double b, double x) {
  enum { MOST_TERMS = 1000 };
  const double tiny = 1e-300, precision = 1e-10;
  double c = 1, d = 0, value = 1;
  for (int term = 1; term < MOST_TERMS; term++) {
    double m = floor(term / 2.0);
    double numerator = term % 2 ? -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
                                : m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
    d = 1 + numerator * d;
    d = 1 / (fabs(d) < tiny ? tiny : d);
    c = 1 + numerator / c;
    c = fabs(c) < tiny ? tiny : c;
    value *= c * d;
    if (fabs(c * d - 1) < precision)
      break;
  }
  return 1 / value;
}

double student_tail(double t, double degrees) {
  double a = degrees / 2, b = 0.5, x = degrees / (degrees + t * t);
  double front = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x));
  if (x < (a + 1) / (a + b + 2))
    return front * beta_fraction(a, b, x) / a / 2;
  return (1 - front * beta_fraction(b, a, 1 - x) / b) / 2;
}

/* Counts that vary, vary in proportion to their size, which logarithms allow for. That is sound
 * only well away from 0. */
static bool is_well_above_zero(struct estimate estimate) {
  return estimate.mean > 2 * fmax(estimate.deviation, 0);
}

double chance_of_difference(struct sample before, struct sample after, double least_variance) {
  const struct sample sides[] = {before, after};
  bool relative = is_well_above_zero(before.estimate) && is_well_above_zero(after.estimate);
  double errors[2], degrees[2]; /* squared standard errors, and their degrees of freedom */
  bool borrowed = false;
  for (int i = 0; i < 2; i++) {
    const struct sample *known = sides[i].estimate.deviation >= 0 ? &sides[i] : &sides[!i];
    double variance = fmax(pow(known->estimate.deviation, 2), least_variance);
    if (relative)
      variance /= pow(known->estimate.mean, 2);
    errors[i] = variance / (double)(sides[i].runs ? sides[i].runs : 1);
    degrees[i] = (double)(known->runs - 1);
    borrowed |= known != &sides[i];
  }
  double error = errors[0] + errors[1];
  if (error == 0)
    return 0;
  double difference = relative ? log(after.estimate.mean / before.estimate.mean)
                               : after.estimate.mean - before.estimate.mean;
  double welch = pow(error, 2) / (pow(errors[0], 2) / degrees[0] + pow(errors[1], 2) / degrees[1]);
  return student_tail(fabs(difference) / sqrt(error), borrowed ? degrees[0] : welch);
}
