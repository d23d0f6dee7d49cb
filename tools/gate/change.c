#include "gate/change.h"

#include "query/query.h"

#include <math.h>

const struct record_field *next_measure(const struct record_field *field) {
  while (field->key && field->type != TALLY_TYPE_TOTAL)
    field++;
  return field->key ? field : NULL;
}

static const char *label_of(const struct record_field *measure) {
  if (measure->id == TALLY_FIELD_count_number)
    return NULL;
  if (measure->id == TALLY_FIELD_event_run_sums)
    return "sum";
  return measure->id == TALLY_FIELD_gauge_peaks ? "max" : measure->key;
}

struct total measure_total(const struct profile *profile, const struct record *record,
                           const struct record_field *measure) {
  if (record && record->kind == KIND_GAUGE && profile->runs == 0)
    return total_of(record->gauge->max, 0);
  return record ? *(const struct total *)field_place(record, measure) : (struct total){0};
}

/* Exact as long as the products fit in a long double's digits. */
static void set_means(struct change *change) {
  struct estimate *sides = change->row.sides;
  for (int side = 0; side < SIDES; side++)
    sides[side].mean = (double)(change->sums[side] / sides[side].runs);
  long double growth =
      change->sums[AFTER] * sides[BEFORE].runs - change->sums[BEFORE] * sides[AFTER].runs;
  change->amount = (double)(growth / sides[BEFORE].runs / sides[AFTER].runs);
  change->row.differs = growth != 0 && !isnan(change->amount);
}

/* `run_sums` gives the spread, unless some runs are not in it: those that an older release merged,
 * or whose sums were too large. */
static void take_event_sums(struct change *change) {
  for (int side = 0; side < SIDES; side++) {
    const struct record *event = change->pair.records[side];
    if (!event)
      continue;
    struct estimate *estimate = &change->row.sides[side];
    struct number sum = kind_field(KIND_EVENT, "sum")->read(NULL, event);
    change->sums[side] = sum.type == NUMBER_REAL ? sum.real : (long double)sum.integer;
    long double units = change->sums[side] / event_unit(event);
    long double rounding = event->has_reals ? estimate->runs + fabsl(units) * 1e-9 : 0;
    if (!(fabsl(units - event->event->run_sums.value) <= rounding))
      estimate->deviation = -1;
    else if (estimate->deviation > 0)
      estimate->deviation *= event_unit(event);
    if (event->overflow)
      change->evidence = EVIDENCE_OVERFLOW;
  }
  change->row.step *= event_unit(change_record(change));
  set_means(change);
}

const struct standby *pair_standby(const struct profile *const profiles[SIDES],
                                   const struct pair *pair, enum side side) {
  const struct record *record = pair->records[side] ? pair->records[side] : pair->records[!side];
  return standby_of(&profiles[side]->standbys, record->name);
}

struct change change_measure(const struct profile *const profiles[SIDES], const struct pair *pair,
                             const struct record_field *measure) {
  struct change change = {.pair = *pair, .field = label_of(measure)};
  struct total totals[SIDES];
  int64_t runs[SIDES] = {profiles[BEFORE]->runs, profiles[AFTER]->runs};
  for (int side = 0; side < SIDES; side++) {
    const struct record *record = pair->records[side];
    totals[side] = measure_total(profiles[side], record, measure);
    change.sums[side] = totals[side].value;
    if (record && record->overflow &&
        (totals[side].value == INT64_MAX || totals[side].value == INT64_MIN))
      change.evidence = EVIDENCE_OVERFLOW;
  }
  change.row = row_of(totals, runs, measure->merge == TALLY_MERGE_RISING);
  int64_t before = runs[BEFORE] ? runs[BEFORE] : 1, after = runs[AFTER] ? runs[AFTER] : 1;
  int128 growth = (int128)totals[AFTER].value * before - (int128)totals[BEFORE].value * after;
  change.amount = (double)growth / (double)before / (double)after;
  if (measure->id == TALLY_FIELD_event_run_sums)
    take_event_sums(&change);
  for (int side = 0; side < SIDES; side++) {
    change.off[side] = !(pair->records[side] && pair->records[side]->number.value) &&
                       standby_was_never_on(pair_standby(profiles, pair, side));
    if (change.off[side])
      change.evidence = EVIDENCE_OFF;
  }
  return change;
}

/* A dump does not say how its records vary together. Their deviations add up if they rise and fall
 * in step, and to less otherwise, so the sum never takes noise for a change. */
void change_add(struct change *total, const struct change *part) {
  total->field = part->field;
  total->row.is_time = part->row.is_time;
  total->row.step =
      total->row.step ? fmin(total->row.step, fmin(part->row.step, 1)) : part->row.step;
  if (part->evidence == EVIDENCE_OVERFLOW)
    total->evidence = EVIDENCE_OVERFLOW;
  for (int side = 0; side < SIDES; side++) {
    struct estimate *sum = &total->row.sides[side];
    double deviation = part->row.sides[side].deviation;
    sum->runs = part->row.sides[side].runs;
    sum->deviation = sum->deviation < 0 || deviation < 0 ? -1 : sum->deviation + deviation;
    total->sums[side] += part->sums[side];
    const struct record *member = part->pair.records[side];
    if (member && (!total->pair.records[side] || member->overflow))
      total->pair.records[side] = member;
  }
  set_means(total);
}
