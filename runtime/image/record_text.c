#include "image/record_text.h"

#include "common/buckets.h"
#include "common/bytes.h"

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
    tally_out_field(text->out, "file\t", file->id);
    tally_out_escaped(text->out, "\t", path);
    tally_out_char(text->out, '\n');
  }
  file->path = path;
  text->last_file = file;
}

static __int128_t saturate(struct tally_record_text *text, __int128_t total, uint64_t most) {
  __int128_t kept = total < INT64_MIN ? INT64_MIN : total > most ? (__int128_t)most : total;
  text->overflow |= kept != total;
  return kept;
}

void tally_record_text_start(struct tally_record_text *text, struct tally_row *row,
                             __int128_t number) {
  static const char leads[][8] = {
      [TALLY_ROW_COUNT] = "count\t", [TALLY_ROW_HIST] = "hist\t",   [TALLY_ROW_GAUGE] = "gauge\t",
      [TALLY_ROW_TIMER] = "timer\t", [TALLY_ROW_EVENT] = "event\t", [TALLY_ROW_RULE] = "rule\t",
  };
  if (has_location(row))
    use_file(text, row->file);
  row->written = true;
  tally_out_text(text->out, leads[row->kind]);
  tally_out_escaped_bytes(text->out, row->name, row->length);
  if (row->split_clash)
    tally_out_field(text->out, ":buckets=", row->split);
  tally_out_field(text->out, "\t", saturate(text, number, INT64_MAX));
}

void tally_record_text_total(struct tally_record_text *text, const char *lead, __int128_t total,
                             uint64_t most) {
  if (total != 0)
    tally_out_field(text->out, lead, saturate(text, total, most));
}

void tally_record_text_end(struct tally_record_text *text, const struct tally_row *row) {
  struct tally_out *out = text->out;
  if (has_location(row)) {
    tally_out_field(out, row->local ? "\tin=" : "\tat=", text->last_file->id);
    tally_out_field(out, ":", row->line);
  }
  if (row->sites != has_location(row))
    tally_out_field(out, "\tstatic=", row->sites);
  tally_out_text(out, text->overflow ? "\toverflow=1\n" : "\n");
  text->overflow = false;
}

struct hist {
  uint64_t *buckets;
  __int128_t count;
  __uint128_t sum;
  uint64_t min_key, max_key;
  int64_t least_high, greatest_low; /* what the buckets prove about min and max */
  int64_t lowest, highest;
};

static void add_extremes(struct hist *hist, uint64_t min_key, uint64_t max_key) {
  hist->min_key = min_key > hist->min_key ? min_key : hist->min_key;
  hist->max_key = max_key > hist->max_key ? max_key : hist->max_key;
}

static void add_hist_part(struct hist *hist, const struct tally_row_part *part, uint32_t count) {
  uint64_t samples = 0;
  for (uint32_t i = 0; i < count; i++) {
    uint64_t hits = part->words[TALLY_HIST_BUCKETS + i];
    if ((int64_t)hits > 0) {
      hist->buckets[i] += hits;
      samples += hits;
    }
  }
  hist->sum += (__uint128_t)tally_totals_wide(part->words);
  add_extremes(hist, part->words[TALLY_HIST_MIN], part->words[TALLY_HIST_MAX]);
  if ((int64_t)part->ticks > (int64_t)samples) {
    hist->buckets[0] += part->ticks - samples;
    add_extremes(hist, ~TALLY_SIGN_BIT, TALLY_SIGN_BIT);
  }
}

/* Writes the buckets in rising order and empties them. */
static void write_buckets(struct tally_record_text *text, struct hist *hist, uint32_t split) {
  uint32_t count = tally_bucket_count(split), half = count / 2;
  bool first = true;
  for (uint32_t place = 0; place < count; place++) {
    uint32_t bucket = place < half ? count - 1 - place : place - half;
    if (hist->buckets[bucket] == 0)
      continue;
    struct tally_bucket_range range = tally_bucket_range(bucket, split);
    tally_out_field(text->out, first ? "\tbuckets=" : ",", range.low);
    tally_record_text_total(text, ":", hist->buckets[bucket], INT64_MAX);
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
static void write_extremes(struct tally_out *out, const struct hist *hist) {
  int64_t min = (int64_t)(~hist->min_key ^ TALLY_SIGN_BIT);
  int64_t max = (int64_t)(hist->max_key ^ TALLY_SIGN_BIT);
  bool exact = min <= hist->least_high && max >= hist->greatest_low && min <= max;
  tally_out_field(out, "\tmin=", exact ? min : hist->lowest);
  tally_out_field(out, "\tmax=", exact ? max : hist->highest);
  if (!exact)
    tally_out_text(out, "\tbounds=1");
}

static void write_hist(struct tally_record_text *text, struct tally_row *row, uint64_t *buckets) {
  struct hist hist = {.buckets = buckets};
  uint32_t count = row->parts ? tally_bucket_count(row->split) : 0;
  for (const struct tally_row_part *part = row->parts; part; part = part->next)
    add_hist_part(&hist, part, count);
  for (uint32_t i = 0; i < count; i++)
    hist.count += buckets[i];
  tally_record_text_start(text, row, hist.count);
  if (hist.count != 0) {
    tally_record_text_total(text, "\tsum=", (__int128_t)hist.sum, INT64_MAX);
    write_buckets(text, &hist, row->split);
    write_extremes(text->out, &hist);
  }
  if (row->split != TALLY_DEFAULT_SPLIT)
    tally_out_field(text->out, "\tsplit=", row->split);
  if (row->pulse)
    tally_out_text(text->out, "\tticks=1");
}

static void write_count_field(struct tally_record_text *text, const char *lead, uint64_t count) {
  tally_record_text_total(text, lead, (int64_t)count > 0 ? count : 0, INT64_MAX);
}

static void write_gauge(struct tally_record_text *text, struct tally_row *row) {
  const uint64_t *words = row->parts->words;
  int64_t change = (int64_t)words[TALLY_GAUGE_CHANGE], peak = (int64_t)words[TALLY_GAUGE_PEAK];
  int64_t level = (int64_t)(words[TALLY_GAUGE_CHANGE] + words[TALLY_GAUGE_INHERITED]);
  if (text->snapshot)
    change = 0;
  tally_record_text_start(text, row, change);
  tally_record_text_total(text, "\tinherited=", (__int128_t)level - change, INT64_MAX);
  tally_record_text_total(text, "\tmax=", peak > level ? peak : level, INT64_MAX);
  write_count_field(text, "\tcapacity=", words[TALLY_GAUGE_CAPACITY]);
  write_count_field(text, "\tticks=", row->parts->ticks);
  tally_record_text_total(text, "\tlevel_sum=", tally_totals_wide(words + TALLY_GAUGE_LEVEL_SUM),
                          INT64_MAX);
  write_count_field(text, "\tfull=", words[TALLY_GAUGE_FULL]);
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

  for (struct tally_row *row = rows->list; row < rows->list + rows->count; row++) {
    if (row->kind == TALLY_ROW_TIMER || row->kind == TALLY_ROW_EVENT)
      continue;
    if (row->kind == TALLY_ROW_HIST)
      write_hist(text, row, buckets);
    else if (row->kind == TALLY_ROW_GAUGE && row->parts)
      write_gauge(text, row);
    else
      tally_record_text_start(text, row, row->value);
    tally_record_text_end(text, row);
  }
  return tally_tree_text_write(text, pool);
}
