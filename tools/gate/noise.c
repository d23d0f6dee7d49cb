/* test/unit/gate_trials.c measures what these rules give. After changing one, run
 * `make bench BENCH_FLAGS=gate` and renew the tables in docs/commands/diff.md. */
#include "gate/noise.h"

#include <math.h>

/* The chance that the gate fails two sets of runs of one program. */
static const double false_alarm_rate = 0.001;
/* How much more one side's variance may exceed the other's than is usual among the rows. It is also
 * the margin for skewed and discrete noise. A single run of a row that varies over many steps is
 * given less, or it could hardly ever fail. */
static const double variance_allowance = 4, single_run_allowance = 1.5;
/* The tails that are assumed of a single run's time, which one interruption can lengthen. */
static const double single_time_degrees = 6;
/* Added to a row's size, so that small counts do not rank as wildly noisy when they move by 1. */
static const double small_count = 20;

struct row row_of(const struct total totals[SIDES], const int64_t runs[SIDES], bool is_time) {
  struct row row = {.step = common_step(totals), .is_time = is_time};
  int128 scaled[SIDES];
  for (int side = 0; side < SIDES; side++) {
    row.sides[side] = estimate_of(&totals[side], runs[side]);
    scaled[side] = (int128)totals[side].value * (runs[!side] ? runs[!side] : 1);
  }
  row.differs = scaled[BEFORE] != scaled[AFTER];
  return row;
}

static double greater_deviation(const struct row *row) {
  return fmax(row->sides[BEFORE].deviation, row->sides[AFTER].deviation);
}

static bool varies(const struct row *row) { return greater_deviation(row) > 0; }

static bool has_both_spreads(const struct row *row) {
  return row->sides[BEFORE].deviation >= 0 && row->sides[AFTER].deviation >= 0;
}

static double gap(const struct row *row) {
  return fabs(row->sides[AFTER].mean - row->sides[BEFORE].mean);
}

/* A few numbers often share a factor by chance, but seldom one that is near their spread. */
static bool moves_in_steps(const struct row *row) {
  return row->step >= fmax(4, greater_deviation(row) / 8);
}

/* How noisy the row is, if its change is noise too. */
static int level_of(const struct row *row) {
  double spread = fmax(gap(row) / 2, greater_deviation(row));
  double size = (fabs(row->sides[BEFORE].mean) + fabs(row->sides[AFTER].mean)) / 2 + small_count;
  return (int)fmax(0, fmin(2 * log2(size / spread), NOISE_LEVELS - 1));
}

/* Rounding to a step has the variance step² / 12. */
static double log_variance(const struct row *row, enum side side) {
  return log(pow(row->sides[side].deviation, 2) + pow(row->step, 2) / 12);
}

/* A single run shows its noise only in how far the rows lie from the other side's means. Rows that
 * grew may be regressions, so only those that fell are used. The square of a normal deviate has a
 * geometric mean of 0.28, which the factor and the offset bring close to 1. The cap keeps a real
 * improvement from passing for much noise. */
static void observe_fall(struct varying_rows *varying, const struct row *row) {
  double deviations = fmin(gap(row) / greater_deviation(row), 10);
  varying->fall_count++;
  varying->fall_log_sum += log(2 * pow(deviations, 2) + 0.1);
}

void noise_observe(struct noise *noise, const struct row *row) {
  noise->rows_at_risk += varies(row) || row->differs;
  if (!varies(row))
    return;
  struct varying_rows *varying = &noise->varying[row->is_time];
  int level = level_of(row);
  varying->count++;
  varying->levels[level].count++;
  if (moves_in_steps(row))
    varying->levels[level].greatest_step = fmax(varying->levels[level].greatest_step, row->step);
  if (has_both_spreads(row))
    varying->log_ratio_sum += log_variance(row, AFTER) - log_variance(row, BEFORE);
  else if (row->sides[AFTER].mean < row->sides[BEFORE].mean)
    observe_fall(varying, row);
}

/* Bonferroni's correction. */
bool noise_rules_out(const struct noise *noise, double chance) {
  return chance * noise->rows_at_risk <= false_alarm_rate;
}

/* A row that is steady on each side is either exact, or noisy with runs that agreed by chance. Most
 * rows as noisy as that would be seen to vary. So the rows that vary at least half as much tell how
 * many had the chance, and in how large steps they move. */
static bool explains_steady_row(const struct varying_rows *varying, const struct row *row,
                                struct allowance allowance) {
  double rivals = 1, step = 1;
  for (int level = 0; level <= level_of(row) + 2 && level < NOISE_LEVELS; level++) {
    rivals += varying->levels[level].count;
    step = fmax(step, varying->levels[level].greatest_step);
  }
  allowance.step = fmin(step, fmin(row->step, gap(row)));
  return chance_of_difference(row->sides, &allowance) * rivals > false_alarm_rate;
}

static struct allowance allowance_for(const struct varying_rows *varying, const struct row *row) {
  struct allowance allowance = {.step = row->step, .most_degrees = INFINITY};
  if (has_both_spreads(row)) {
    double usual_ratio = exp(varying->log_ratio_sum / varying->count);
    allowance.ratios[BEFORE] = variance_allowance * fmax(1, 1 / usual_ratio);
    allowance.ratios[AFTER] = variance_allowance * fmax(1, usual_ratio);
    return allowance;
  }
  /* By noise alone, half the rows fall. Two imaginary rows with a variance ratio of 1 are added,
   * so that a single fall cannot decide the estimate. */
  double falls = fmax(varying->fall_count, varying->count / 2) + 2;
  enum side higher = row->sides[AFTER].mean > row->sides[BEFORE].mean ? AFTER : BEFORE;
  bool may_be_delayed = row->is_time && row->sides[higher].deviation < 0;
  bool is_smooth = !may_be_delayed && greater_deviation(row) > 3 * row->step;
  allowance.ratios[BEFORE] = allowance.ratios[AFTER] =
      (is_smooth ? single_run_allowance : variance_allowance) *
      fmax(1, exp(varying->fall_log_sum / falls));
  if (may_be_delayed)
    allowance.most_degrees = single_time_degrees;
  return allowance;
}

bool noise_explains(const struct noise *noise, const struct row *row) {
  const struct varying_rows *varying = &noise->varying[row->is_time];
  if (varying->count == 0)
    return false;
  struct allowance allowance = allowance_for(varying, row);
  if (!varies(row))
    return explains_steady_row(varying, row, allowance);
  return !noise_rules_out(noise, chance_of_difference(row->sides, &allowance));
}
