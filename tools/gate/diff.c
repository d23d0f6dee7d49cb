#include "gate/diff.h"

#include "common/name.h"
#include "gate/losses.h"
#include "profile/name_match.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A kind has at most so many measures. */
enum { MOST_MEASURES = 3 };

/* The records of one kind, selected by one limit, whose names differ only after a slash. */
struct family {
  const struct limit *limit;
  struct change totals[MOST_MEASURES];
};

struct comparison {
  struct diff diff;
  const struct diff_options *options;
  /* That of the command line, then the file's, each with the command line's options. */
  struct limit *limits;
  size_t limit_count;
  bool *selects, *has_selected; /* by limit: the present pair, and any so far */
  struct remarks family_names;  /* each with its index in `families` */
  struct family *families;
  size_t family_capacity;
  struct noise noise, noise_of_totals, noise_of_listed_sums;
  bool has_rare_records; /* some record may have been hit in only some of a side's runs */
  size_t unfollowed;     /* records that --follow-renames would look for under another name */
  size_t switched_off, measured; /* records that were off on a side, and those that were not */
};

static void gather_limits(struct comparison *comparison) {
  const struct diff_options *options = comparison->options;
  size_t count = comparison->limit_count = 1 + options->limits.count;
  struct pool *pool = &comparison->diff.pool;
  comparison->selects = pool_new(pool, count * sizeof(bool));
  comparison->has_selected = pool_new(pool, count * sizeof(bool));
  comparison->limits = pool_new(pool, count * sizeof(struct limit));
  const struct limit general = {.threshold = options->gate ? options->threshold : INFINITY,
                                .min_count = -1};
  for (size_t i = 0; i < count; i++) {
    struct limit *limit = &comparison->limits[i];
    *limit = i ? options->limits.items[i - 1] : general;
    limit->total |= options->totals;
    limit->allow_missing |= options->allow_missing;
    if (limit->min_count < 0)
      limit->min_count = options->min_count;
  }
}

static bool selects(const struct tally_pattern *pattern, const struct pair *pair) {
  const struct record *old = pair->records[BEFORE];
  return !pattern || name_matches(pattern, pair_record(pair)->name, WILDCARDS_SEE_FULL_NAMES) ||
         (pair_is_renamed(pair) && name_matches(pattern, old->name, WILDCARDS_SEE_FULL_NAMES));
}

static bool covers(const struct comparison *comparison, size_t limit, const struct change *change) {
  const char *field = comparison->limits[limit].field;
  return comparison->selects[limit] &&
         (!field || strcmp(field, change->field ? change->field : "value") == 0);
}

/* The last limit that covers the change. */
static const struct limit *limit_of(const struct comparison *comparison,
                                    const struct change *change) {
  size_t limit = comparison->limit_count - 1;
  while (!covers(comparison, limit, change))
    limit--;
  return &comparison->limits[limit];
}

static bool is_gate(const struct limit *limit) { return !limit->off && isfinite(limit->threshold); }

static bool reaches(const struct change *change, int64_t min_count) {
  for (int side = 0; side < SIDES; side++)
    if (fabsl(change->sums[side]) >= (long double)min_count * change->row.sides[side].runs)
      return true;
  return false;
}

static bool is_event_sum(const struct change *change) {
  return change_record(change)->kind == KIND_EVENT && strcmp(change->field, "sum") == 0;
}

/* Gates that name none of these options were written when the sums of events had no spread. */
static bool asks_for_event_sums(const struct diff_options *options) {
  return options->event_sums || options->totals || options->limits.count;
}

/* Rows that are only listed must not sway the verdict on others. */
static struct noise *noise_of(struct comparison *comparison, const struct change *change) {
  if (change->family)
    return &comparison->noise_of_totals;
  return is_event_sum(change) && !asks_for_event_sums(comparison->options)
             ? &comparison->noise_of_listed_sums
             : &comparison->noise;
}

static void observe(struct comparison *comparison, const struct change *change) {
  struct diff *diff = &comparison->diff;
  bool counted = change->sums[BEFORE] != 0 || change->sums[AFTER] != 0;
  diff->compared += counted;
  if (change->evidence != EVIDENCE_OFF)
    noise_observe(noise_of(comparison, change), &change->row);
  if (!change->row.differs && !(counted && change_is_unknown(change)))
    return;
  diff->changes = memory_reserve(diff->changes, &diff->capacity, diff->change_count + 1,
                                 sizeof(struct change *));
  diff->changes[diff->change_count++] =
      memcpy(pool_new(&diff->pool, sizeof *change), change, sizeof *change);
}

/* The name without what follows each slash: `call:#arg0` for `call/malloc:#arg0`. The caller frees
 * it. */
static char *family_name(const struct record *record) {
  char *name = memory_new(record->name_length + 1, 1), *out = name;
  struct tally_name_walk walk = tally_name_walk(record->name, record->name_length);
  for (size_t start = 0, end = 0; start < record->name_length; start = end) {
    end = tally_name_next_separator(&walk);
    if (record->name[start] != '/')
      out = mempcpy(out, record->name + start, end - start);
  }
  return name;
}

/* Is the timer inside another of its family, whose time includes its own? */
static bool is_nested(const struct comparison *comparison, const struct limit *limit,
                      const struct record *timer, const char *family) {
  bool nested = false;
  for (const struct record *outer = timer; !nested && (outer = outer->timer->parent);) {
    struct pair alone = {.records[AFTER] = outer};
    char *name = family_name(outer);
    nested = strcmp(name, family) == 0 && selects(comparison->options->match, &alone) &&
             selects(limit->pattern, &alone);
    free(name);
  }
  return nested;
}

static void add_to_family(struct comparison *comparison, const struct limit *limit,
                          const struct change *changes, size_t measure) {
  const struct record *record = change_record(changes);
  char *name = family_name(record);
  char *key = memory_format("%lu %d %s", limit->line, record->kind, name);
  size_t known = comparison->family_names.count;
  struct remark *entry = remarks_add(&comparison->family_names, key);
  if (comparison->family_names.count > known) {
    comparison->families = memory_reserve(comparison->families, &comparison->family_capacity,
                                          known + 1, sizeof(struct family));
    comparison->families[entry->number = (int64_t)known] = (struct family){.limit = limit};
  }
  struct family *family = &comparison->families[entry->number];
  struct change *total = &family->totals[measure];
  if (!changes[measure].row.is_time || !is_nested(comparison, limit, record, name)) {
    change_add(total, &changes[measure]);
    if (!total->family)
      total->family = pool_copy_text(&comparison->diff.pool, name, strlen(name));
  }
  free(key);
  free(name);
}

/* A later line that is `off` takes a record out of the totals before it. */
static void add_to_families(struct comparison *comparison, const struct change *changes,
                            size_t measure) {
  for (size_t i = comparison->limit_count; i-- > 0;) {
    const struct limit *limit = &comparison->limits[i];
    if (!covers(comparison, i, &changes[measure]))
      continue;
    if (limit->off)
      break;
    if (limit->total && (is_gate(limit) || !comparison->diff.gated))
      add_to_family(comparison, limit, changes, measure);
  }
}

/* A timer without children would have the same row twice. */
static bool repeats_total(const struct pair *pair, const struct record_field *measure) {
  if (measure->id != TALLY_FIELD_timer_self_ns)
    return false;
  for (int side = 0; side < SIDES; side++) {
    const struct record *record = pair->records[side];
    if (record && record->timer->self_ns.value != record->timer->total_ns.value)
      return false;
  }
  return true;
}

static void list_rename(struct comparison *comparison, const struct pair *pair) {
  struct diff *diff = &comparison->diff;
  const struct record *old = pair->records[BEFORE];
  if (!old || !pair->rename || !(old->number.value || pair_record(pair)->number.value))
    return;
  comparison->unfollowed += !comparison->options->follow_renames;
  if (!pair_is_renamed(pair) || pair->rename->listed)
    return;
  pair->rename->listed = true;
  diff->renames = memory_reserve(diff->renames, &diff->rename_capacity, diff->rename_count + 1,
                                 sizeof(struct rename *));
  diff->renames[diff->rename_count++] = pair->rename;
}

/* A count that was taken for half as long is no improvement. */
static void compare_times_on(struct diff *diff, const struct pair *pair) {
  double shares[SIDES];
  const struct standby *named = NULL;
  for (int side = 0; side < SIDES; side++) {
    const struct standby *standby = pair_standby(diff->profiles, pair, side);
    shares[side] = standby ? standby_share(standby) : 1;
    named = standby ? standby : named;
  }
  if (named && fmin(shares[BEFORE], shares[AFTER]) < 0.8 * fmax(shares[BEFORE], shares[AFTER]))
    sentence_add(&diff->notes, "'%.900s' was on for %.3g%% of the old runs and %.3g%% of the new",
                 named->name, 100 * shares[BEFORE], 100 * shares[AFTER]);
}

static void compare_pair(struct comparison *comparison, const struct pair *pair) {
  for (size_t i = 0; i < comparison->limit_count; i++)
    comparison->has_selected[i] |= comparison->selects[i] =
        selects(comparison->limits[i].pattern, pair);
  for (int side = 0; side < SIDES; side++)
    if (pair->records[side] && pair->records[side]->number.value)
      comparison->has_rare_records |=
          !in_every_run(&pair->records[side]->number, comparison->diff.runs[side]);
  list_rename(comparison, pair);

  struct change changes[MOST_MEASURES];
  size_t count = 0;
  for (const struct record_field *measure = next_measure(record_fields[pair_record(pair)->kind]);
       measure; measure = next_measure(measure + 1), count++) {
    struct change *change = &changes[count];
    *change = change_measure(comparison->diff.profiles, pair, measure);
    const struct limit *limit = limit_of(comparison, change);
    if (count == 0 && change->evidence == EVIDENCE_OFF) {
      comparison->switched_off++;
      change->limit = is_gate(limit) ? limit : NULL;
      if (reaches(change, limit->min_count))
        observe(comparison, change);
      return;
    }
    comparison->measured += is_gate(limit);
    if (measure->id != TALLY_FIELD_timer_self_ns || limit->field)
      add_to_families(comparison, changes, count);
    if ((repeats_total(pair, measure) && !limit->field) || !reaches(changes, limit->min_count))
      continue;
    change->limit = is_gate(limit) && !limit->total ? limit : NULL;
    observe(comparison, change);
  }
  compare_times_on(&comparison->diff, pair);
}

static void compare_family(struct comparison *comparison, struct family *family) {
  struct change *first = family->totals;
  while (first < family->totals + MOST_MEASURES - 1 && !first->family)
    first++;
  for (struct change *total = first; total < family->totals + MOST_MEASURES; total++) {
    total->limit = family->limit;
    if (total->family && reaches(first, family->limit->min_count))
      observe(comparison, total);
  }
}

/* A record that every old run had, and no new run has, points to lost instrumentation. But some
 * records, such as the keys of `by`, exist only once they are hit. If any record is rare,
 * the hits must also be too many to have all fallen in the old runs by chance. */
static bool has_vanished(const struct comparison *comparison, const struct noise *noise,
                         const struct change *change) {
  const struct record *record = change->pair.records[BEFORE];
  if (change->pair.records[AFTER])
    return false;
  struct total total = measure_total(comparison->diff.profiles[BEFORE], record,
                                     next_measure(record_fields[record->kind]));
  if (!in_every_run(&total, comparison->diff.runs[BEFORE]))
    return false;
  const struct estimate *sides = change->row.sides;
  double old_share = sides[BEFORE].runs / (sides[BEFORE].runs + sides[AFTER].runs);
  return !comparison->has_rare_records ||
         noise_rules_out(noise, pow(old_share, fabs((double)total.value)));
}

static enum evidence weigh_evidence(struct comparison *comparison, const struct change *change) {
  const struct noise *noise = noise_of(comparison, change);
  if (change_is_unknown(change))
    return change->evidence;
  if (change->row.sides[BEFORE].deviation < 0 && change->row.sides[AFTER].deviation < 0)
    return EVIDENCE_NO_SPREAD;
  if (has_vanished(comparison, noise, change) || !noise_explains(noise, &change->row))
    return EVIDENCE_CLEAR;
  return EVIDENCE_NOISY;
}

/* Why an event's sum is only listed, or NULL. With several runs and no spread, its noise would pass
 * for growth, so it is then gated only by a limit that names the field. */
static const char *exemption_of(const struct comparison *comparison, const struct change *change) {
  const int64_t *runs = comparison->diff.runs;
  if (!is_event_sum(change) || (runs[BEFORE] < 2 && runs[AFTER] < 2) || change->limit->field)
    return NULL;
  if (change->evidence == EVIDENCE_NO_SPREAD)
    return "the sums of events that have no spread are not gated";
  return asks_for_event_sums(comparison->options)
             ? NULL
             : "the sums of events are not gated; --event-sums gates them";
}

static void judge(struct comparison *comparison, struct change *change) {
  struct diff *diff = &comparison->diff;
  change->evidence = weigh_evidence(comparison, change);
  const struct limit *limit = change->limit;
  if (!limit || !is_gate(limit))
    return;
  const char *exemption = exemption_of(comparison, change);
  if (exemption) {
    remarks_add(&diff->notes, exemption);
    change->limit = NULL;
    return;
  }
  /* Growth of exactly the threshold passes, whichever way its decimals were rounded. */
  double allowed = limit->threshold * fabs(change->row.sides[BEFORE].mean) * (1 + 1e-12);
  if (change->evidence == EVIDENCE_OFF)
    change->past_threshold = change->off[AFTER];
  else if (!change->pair.records[AFTER])
    change->past_threshold = !limit->allow_missing || diff->losses.count;
  else
    change->past_threshold = change->amount > allowed || change->evidence == EVIDENCE_OVERFLOW;
  change->fails = change->past_threshold && change->evidence != EVIDENCE_NOISY;
  diff->failures += change->fails;
}

/* A pattern with a typo gates nothing, but so does one for calls that have all been removed. */
static void check_limits(struct comparison *comparison) {
  struct diff *diff = &comparison->diff;
  const struct limits *file = &comparison->options->limits;
  bool gates_any = comparison->options->gate || !file->count;
  for (size_t i = 1; i < comparison->limit_count; i++) {
    const struct limit *limit = &comparison->limits[i];
    gates_any |= comparison->has_selected[i] && !limit->off;
    if (!comparison->has_selected[i] && !limit->off && !comparison->options->match)
      sentence_add(&diff->notes, "%.900s:%lu: '%.900s' selects no record", file->path, limit->line,
                   limit->text);
  }
  if (!gates_any)
    sentence_add(&diff->losses, "no limit in %.900s selects a record", file->path);
}

static void describe_leftovers(struct comparison *comparison) {
  struct diff *diff = &comparison->diff;
  size_t off = comparison->switched_off, unfollowed = comparison->unfollowed;
  if (off)
    sentence_add(diff->gated && !comparison->measured ? &diff->losses : &diff->notes,
                 "%zu record%s switched off on a side, and cannot be compared", off,
                 off == 1 ? " was" : "s were");
  if (unfollowed)
    sentence_add(&diff->notes,
                 "%zu missing record%s to have been renamed or renumbered; --follow-renames pairs "
                 "such records",
                 unfollowed, unfollowed == 1 ? " seems" : "s seem");
}

/* Holds all that decides the order, so that sorting stays within one array. */
struct ranked_change {
  double size;
  uint32_t group, position;
  struct change *change;
};

static int compare_changes(const void *left, const void *right) {
  const struct ranked_change *a = left, *b = right;
  if (a->group != b->group)
    return a->group < b->group ? -1 : 1;
  if (a->size != b->size)
    return a->size < b->size ? 1 : -1;
  return a->position < b->position ? -1 : 1;
}

static void sort_changes(struct diff *diff) {
  struct ranked_change *ranked = memory_new(diff->change_count, sizeof *ranked);
  for (uint32_t i = 0; i < diff->change_count; i++) {
    struct change *change = diff->changes[i];
    uint32_t group = 8U * !change->family + 4U * change->row.is_time + !change->fails +
                     (change->evidence == EVIDENCE_NOISY);
    ranked[i] = (struct ranked_change){fabs(change->amount), group, i, change};
  }
  qsort(ranked, diff->change_count, sizeof *ranked, compare_changes);
  for (size_t i = 0; i < diff->change_count; i++)
    diff->changes[i] = ranked[i].change;
  free(ranked);
}

/* One renamed lambda brings along many templates, whose names are longer than its own. */
static int compare_renames(const void *left, const void *right) {
  const struct rename *a = *(struct rename *const *)left, *b = *(struct rename *const *)right;
  if (a->uncertain != b->uncertain)
    return b->uncertain - a->uncertain;
  size_t a_length = strlen(a->names[BEFORE]), b_length = strlen(b->names[BEFORE]);
  if (a_length != b_length)
    return a_length < b_length ? -1 : 1;
  return strcmp(a->names[BEFORE], b->names[BEFORE]);
}

static struct diff compare(const struct profile *before, const struct profile *after,
                           const struct diff_options *options, enum renaming renaming) {
  struct comparison comparison = {.diff = {.profiles = {before, after},
                                           .runs = {before->runs, after->runs},
                                           .gated = options->gate || options->limits.count},
                                  .options = options};
  struct diff *diff = &comparison.diff;
  gather_limits(&comparison);
  diff->pairing = pair_records(diff->profiles, renaming);
  if (diff_guards_instrumentation(options))
    losses_find(diff->profiles, &diff->pairing, options->removed, &diff->losses, &diff->notes);
  diff->pairs = diff->pairing.pairs;
  for (size_t i = 0; i < diff->pairing.count; i++)
    if (selects(options->match, &diff->pairs[i]))
      diff->pairs[diff->pair_count++] = diff->pairs[i];

  for (size_t i = 0; i < diff->pair_count; i++)
    compare_pair(&comparison, &diff->pairs[i]);
  for (size_t i = 0; i < comparison.family_names.count; i++)
    compare_family(&comparison, &comparison.families[i]);
  for (size_t i = 0; i < diff->change_count; i++)
    judge(&comparison, diff->changes[i]);
  sort_changes(diff);
  if (diff->rename_count)
    qsort(diff->renames, diff->rename_count, sizeof(struct rename *), compare_renames);
  check_limits(&comparison);
  describe_leftovers(&comparison);
  remarks_free(&comparison.family_names);
  free(comparison.families);
  return comparison.diff;
}

/* Gates that have only a threshold were written when records were paired by name alone, and keep
 * the verdict that this gives. */
struct diff diff_profiles(const struct profile *before, const struct profile *after,
                          const struct diff_options *options) {
  if (options->follow_renames)
    return compare(before, after, options, RENAMES_FOLLOWED);
  struct diff diff = compare(before, after, options, RENAMES_SET_APART);
  if (!diff.gated || diff_guards_instrumentation(options) || !diff.pairing.has_set_apart)
    return diff;
  struct diff by_name = compare(before, after, options, RENAMES_IGNORED);
  if (diff_failed(&by_name) == diff_failed(&diff)) {
    diff_free(&by_name);
    return diff;
  }
  diff_free(&diff);
  sentence_add(&by_name.notes, "some records seem to have been renumbered, so a row may compare "
                               "different code; --follow-renames pairs such records");
  return by_name;
}

void diff_free(struct diff *diff) {
  free(diff->changes);
  free(diff->renames);
  remarks_free(&diff->losses);
  remarks_free(&diff->notes);
  pairing_free(&diff->pairing);
  pool_free(&diff->pool);
}
