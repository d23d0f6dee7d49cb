#include "image/record_text.h"

#include "common/buckets.h"
#include "common/bytes.h"
#include "common/name.h"

struct tally_file_id {
  const char *path;
  uint32_t length, id;
};

static bool has_location(const struct tally_row *row) {
  return row->file && (row->local || row->sites == 1);
}

/* Sets `last_file`, and defines its ID if it is new. */
static void use_file(struct tally_record_text *text, const char *path) {
  if (text->last_file && text->last_file->path == path)
    return;
  size_t length = tally_bytes_length(path);
  struct tally_file_id *file;
  for (uint64_t hash = tally_bytes_hash(0, path, length);; hash++) {
    file = &text->files[hash & text->file_mask];
    if (!file->path || (file->length == length && tally_bytes_equal(file->path, path, length)))
      break;
  }
  if (!file->path) {
    *file = (struct tally_file_id){path, (uint32_t)length, (uint32_t)++text->file_count};
    tally_write_file(text->line.out, file->id, path);
  }
  file->path = path;
  text->last_file = file;
}

void tally_record_text_start(struct tally_record_text *text, struct tally_row *row,
                             struct tally_wide number) {
  if (has_location(row))
    use_file(text, row->file);
  row->written = true;
  tally_line_start(&text->line, row->kind, row->name, row->length);
  if (*row->suffix)
    tally_out_escaped(text->line.out, "", row->suffix);
  if (row->split_clash)
    tally_out_field(text->line.out, ":buckets=", row->split);
  tally_line_wide_number(&text->line, number);
}

static void write_enumerator(struct tally_record_text *text, const struct tally_row *row) {
  size_t length = row->enumerator ? tally_bytes_length(row->enumerator) : 0;
  const char *name = row->enumerator
                         ? row->enumerator
                         : tally_enumerators_find(&text->rows->enumerators, row->name,
                                                  row->local ? row->file : NULL, &length);
  if (name)
    tally_out_escaped_bytes(tally_line_key(&text->line, TALLY_FIELD_record_enumerator, ""), name,
                            length);
}

void tally_record_text_end(struct tally_record_text *text, const struct tally_row *row) {
  if (has_location(row))
    tally_line_location(&text->line, row->local, text->last_file->id, row->line);
  if (row->sites != has_location(row)) /* spares most counters the call */
    tally_line_field(&text->line, TALLY_FIELD_record_sites, row->sites);
  if (row->nanoseconds)
    tally_line_field(&text->line, TALLY_FIELD_record_nanoseconds, 1);
  if (row->enumerator || text->rows->enumerators.places)
    write_enumerator(text, row);
  if (row->fingerprint && !tally_name_is_false_outcome(row->suffix))
    tally_line_field(&text->line, TALLY_FIELD_record_fingerprint, (int64_t)row->fingerprint);
  tally_line_end(&text->line);
}

struct hist {
  uint64_t *buckets;
  struct tally_wide count, sum;
  uint64_t min_key, max_key;
  int64_t least_high, greatest_low; /* what the buckets prove about min and max */
  int64_t lowest, highest;
};

static void add_extremes(struct hist *hist, uint64_t min_key, uint64_t max_key) {
  hist->min_key = min_key > hist->min_key ? min_key : hist->min_key;
  hist->max_key = max_key > hist->max_key ? max_key : hist->max_key;
}

static void add_hist_part(struct hist *hist, const struct tally_row_part *part, uint32_t split) {
  uint32_t count = tally_bucket_count(part->split);
  uint64_t samples = 0;
  for (uint32_t i = 0; i < count; i++) {
    uint64_t hits = part->words[TALLY_HIST_BUCKETS + i];
    if ((int64_t)hits > 0) {
      hist->buckets[tally_bucket_of(tally_bucket_range(i, part->split).low, split)] += hits;
      samples += hits;
    }
  }
  hist->sum = tally_wide_add(hist->sum, tally_totals_wide(part->words));
  add_extremes(hist, part->words[TALLY_HIST_MIN], part->words[TALLY_HIST_MAX]);
  if ((int64_t)part->ticks > (int64_t)samples) {
    hist->buckets[0] += part->ticks - samples;
    add_extremes(hist, ~TALLY_SIGN_BIT, TALLY_SIGN_BIT);
  }
}

/* Writes the buckets in rising order and empties them. */
static void write_buckets(struct tally_line *line, struct hist *hist, uint32_t split) {
  uint32_t count = tally_bucket_count(split), half = count / 2;
  bool first = true;
  for (uint32_t place = 0; place < count; place++) {
    uint32_t bucket = place < half ? count - 1 - place : place - half;
    if (hist->buckets[bucket] == 0)
      continue;
    struct tally_bucket_range range = tally_bucket_range(bucket, split);
    tally_line_bucket(line, range.low, hist->buckets[bucket]);
    hist->buckets[bucket] = 0;
    if (first) {
      hist->lowest = range.low;
      hist->least_high = range.high;
    }
    hist->greatest_low = range.low;
    hist->highest = range.high;
    first = false;
  }
}

/* A sample that races with a reader or a reset can reach its bucket and miss the extremes. */
static void write_extremes(struct tally_line *line, const struct hist *hist) {
  int64_t min = (int64_t)(~hist->min_key ^ TALLY_SIGN_BIT);
  int64_t max = (int64_t)(hist->max_key ^ TALLY_SIGN_BIT);
  bool exact = min <= hist->least_high && max >= hist->greatest_low && min <= max;
  tally_line_field(line, TALLY_FIELD_hist_min, exact ? min : hist->lowest);
  tally_line_field(line, TALLY_FIELD_hist_max, exact ? max : hist->highest);
  tally_line_field(line, TALLY_FIELD_hist_bounds, !exact);
}

static void write_hist(struct tally_record_text *text, struct tally_row *row, uint64_t *buckets) {
  struct hist hist = {.buckets = buckets};
  uint32_t count = row->parts ? tally_bucket_count(row->split) : 0;
  for (const struct tally_row_part *part = row->parts; part; part = part->next)
    add_hist_part(&hist, part, row->split);
  for (uint32_t i = 0; i < count; i++)
    hist.count = tally_wide_add(hist.count, tally_wide_unsigned(buckets[i]));
  tally_record_text_start(text, row, hist.count);
  bool has_samples = hist.count.low || hist.count.high;
  /* A sample's sum and its bucket may fall in different appends. */
  if (has_samples || hist.sum.low)
    tally_line_wide_field(&text->line, TALLY_FIELD_hist_sum, hist.sum);
  if (has_samples) {
    write_buckets(&text->line, &hist, row->split);
    write_extremes(&text->line, &hist);
  }
  tally_line_field(&text->line, TALLY_FIELD_hist_split, row->split);
  tally_line_field(&text->line, TALLY_FIELD_hist_ticks, row->pulse);
}

static void write_gauge(struct tally_record_text *text, struct tally_row *row) {
  struct tally_line *line = &text->line;
  const uint64_t *words = row->parts->words;
  int64_t change = (int64_t)words[TALLY_GAUGE_CHANGE], peak = (int64_t)words[TALLY_GAUGE_PEAK];
  int64_t level = (int64_t)(words[TALLY_GAUGE_CHANGE] + words[TALLY_GAUGE_INHERITED]);
  if (text->snapshot)
    change = 0;
  tally_record_text_start(text, row, tally_wide_signed(change));
  tally_line_wide_field(line, TALLY_FIELD_gauge_inherited,
                        tally_wide_subtract(tally_wide_signed(level), tally_wide_signed(change)));
  tally_line_field(line, TALLY_FIELD_gauge_max, peak > level ? peak : level);
  tally_line_field(line, TALLY_FIELD_gauge_capacity, tally_count_of(words[TALLY_GAUGE_CAPACITY]));
  tally_line_field(line, TALLY_FIELD_gauge_ticks, tally_count_of(row->parts->ticks));
  tally_line_wide_field(line, TALLY_FIELD_gauge_level_sum,
                        tally_totals_wide(words + TALLY_GAUGE_LEVEL_SUM));
  tally_line_field(line, TALLY_FIELD_gauge_full, tally_count_of(words[TALLY_GAUGE_FULL]));
}

static void write_row(struct tally_record_text *text, struct tally_row *row, uint64_t *buckets) {
  switch ((enum kind)row->kind) {
  case KIND_COUNT:
    tally_record_text_start(text, row, row->value);
    break;
  case KIND_HIST:
    write_hist(text, row, buckets);
    break;
  case KIND_GAUGE:
    if (row->parts)
      write_gauge(text, row);
    else
      tally_record_text_start(text, row, tally_wide_signed(0));
    break;
  case KIND_TIMER:
  case KIND_EVENT:
    return; /* tally_tree_text_write gives these a line for each path or context */
  }
  tally_record_text_end(text, row);
}

/* Writes the counted labels among the records from `id` up to `end`. */
static void write_counted_labels(struct tally_record_text *text, size_t id, size_t end) {
  for (; id < end; id++) {
    const struct tally_record_block *label = text->totals->records[id];
    if (!label || label->block.kind != TALLY_BLOCK_COUNTED_LABEL)
      continue;
    struct tally_row *row = text->rows->of_record[id];
    const char *name = tally_record_block_text(label);
    if (!row) {
      tally_line_start(&text->line, KIND_COUNT, name, tally_bytes_length(name));
      tally_line_wide_number(&text->line,
                             tally_totals_wide(text->totals->words + label->first_total));
      tally_line_end(&text->line);
    } else if (!row->written) {
      tally_record_text_start(text, row, row->value);
      tally_record_text_end(text, row);
    }
  }
}

bool tally_record_text_write(struct tally_record_text *text, struct tally_pool *pool) {
  struct tally_rows *rows = text->rows;
  size_t places = 16, most_files = 0;
  for (size_t i = 0; i < rows->count; i++)
    most_files += i == 0 || rows->list[i].file != rows->list[i - 1].file;
  while (places < 2 * most_files)
    places *= 2;
  text->file_mask = places - 1;
  text->files = tally_pool_take(pool, places * sizeof *text->files);
  uint64_t *buckets = tally_pool_take(pool, tally_bucket_count(TALLY_MAX_SPLIT) * sizeof *buckets);
  if (!text->files || !buckets)
    return false;

  size_t next_id = 1;
  for (struct tally_row *row = rows->list; row < rows->list + rows->count; row++) {
    write_counted_labels(text, next_id, row->after_id + (size_t)1);
    next_id = row->after_id + (size_t)1;
    if (row->kind == TALLY_ROW_RULE)
      tally_write_entry(text->line.out, "rule", row->name, (int64_t)row->value.low);
    else if (!row->written && row->kind != TALLY_ROW_SWITCH)
      write_row(text, row, buckets);
  }
  write_counted_labels(text, next_id, text->totals->id_count);
  return tally_tree_text_write(text, pool);
}
