#include "gate_trials.h"

#include "gate/diff.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const noise_model_names[NOISE_MODELS] = {
    [NORMAL] = "normal",           [UNIFORM] = "uniform",           [NOISIER_OLD] = "noisier old",
    [NOISIER_NEW] = "noisier new", [SMALL_COUNTS] = "small counts", [RARE_KEYS] = "rare keys",
    [BLOCKS] = "blocks",           [SKEWED_TIMES] = "skewed times",
};

static double normal(void) { return sqrt(-2 * log(1 - drand48())) * cos(2 * M_PI * drand48()); }

static double poisson(double mean) {
  double count = -1;
  for (double product = exp(mean); product > 1; count++)
    product *= drand48();
  return count;
}

/* One run's value of one row. The small means go from 1/32 to 16. */
static double draw(enum noise_model model, enum side side, int row) {
  double small_mean = ldexp(1, 4 - row % 10);
  switch (model) {
  case NORMAL:
    return 10000 + 500 * normal();
  case UNIFORM:
    return 900 + 200 * drand48();
  case NOISIER_OLD:
  case NOISIER_NEW:
    return 10000 + (side == (model == NOISIER_OLD ? BEFORE : AFTER) ? 1000 : 200) * normal();
  case SMALL_COUNTS:
  case RARE_KEYS:
    return poisson(small_mean);
  case BLOCKS:
    return 4096 * poisson(small_mean);
  default:
    return 1e6 - 1e5 * log(1 - drand48());
  }
}

static struct total draw_total(const struct trial *trial, enum side side, int row, int runs) {
  struct total total = {0};
  for (int run = 0; run < runs; run++) {
    double value = row == 0 && trial->steady ? 100 : draw(trial->model, side, row);
    if (row == 0 && side == AFTER)
      value *= 1 + trial->growth;
    struct total share = total_of(llround(value), 1);
    total_add(&total, &share, &(bool){false});
  }
  return total;
}

static struct profile draw_side(const struct trial *trial, enum side side) {
  struct profile profile = {.runs = side == BEFORE ? trial->old_runs : trial->new_runs};
  for (int row = 0; row < trial->rows; row++) {
    struct total total = draw_total(trial, side, row, (int)profile.runs);
    if (trial->model == RARE_KEYS && total.value == 0)
      continue;
    struct number_text name = integer_text(row);
    bool is_time = trial->model == SKEWED_TIMES;
    struct record_key key = {.kind = is_time ? KIND_TIMER : KIND_COUNT, .name = name.text};
    struct record *record = profile_record(&profile, &key);
    if (is_time)
      record->timer->total_ns = record->timer->self_ns = total;
    else
      record->number = total;
  }
  return profile;
}

static bool gate_fails(const struct trial *trial) {
  struct profile before = draw_side(trial, BEFORE), after = draw_side(trial, AFTER);
  struct diff diff = diff_profiles(&before, &after, &(struct diff_options){.gate = true});
  bool fails = false;
  for (size_t i = 0; i < diff.failures; i++)
    fails |= trial->growth == 0 || strcmp(change_record(diff.changes[i])->name, "0") == 0;
  diff_free(&diff);
  profile_free(&before);
  profile_free(&after);
  return fails;
}

int gate_failures(const struct trial *trial, int times) {
  int failures = 0;
  srand48(((trial->model * 1000L + trial->old_runs) * 1000 + trial->new_runs) * 31 + trial->rows);
  for (int i = 0; i < times; i++)
    failures += gate_fails(trial);
  return failures;
}
