/* The lines of a dump that hold records. */
#include "common/buckets.h"
#include "common/name.h"
#include "io/dump_parser.h"
#include "io/replay.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct total_keys {
  const char *value, *loose, *squares;
};
#define TOTAL_KEYS(key) (&(const struct total_keys){key, key ".loose", key ".squares"})

static int64_t integer_field(struct columns *columns, const char *key, int64_t least,
                             int64_t fallback) {
  const char *text = columns_field(columns, key);
  return text ? (int64_t)columns_parse(columns, key, text, least, INT64_MAX, fallback) : fallback;
}

static int64_t signed_field(struct columns *columns, const char *key) {
  return integer_field(columns, key, INT64_MIN, 0);
}

static int64_t count_field(struct columns *columns, const char *key) {
  return integer_field(columns, key, 0, 0);
}

static bool flag_field(struct columns *columns, const char *key) {
  return columns_parse(columns, key, columns_field(columns, key), 0, 1, 0);
}

static struct total with_spread(struct dump_parser *parser, const struct total_keys *keys,
                                int64_t value) {
  struct columns *columns = &parser->columns;
  int64_t runs = parser->dump.runs;
  struct total total = {.value = value};
  total.loose = integer_field(columns, keys->loose, INT64_MIN, runs == 0 ? value : 0);
  uint128 rest = (uint128)((int128)value - total.loose);
  total.squares = runs == 1 ? rest * rest : 0;
  const char *squares = columns_field(columns, keys->squares);
  if (squares && !parse_unsigned(squares, &total.squares))
    columns_fail(columns, "the %s is '%.60s', not an integer from 0 to 2^128-1", keys->squares,
                 squares);
  return total;
}

static struct total total_field(struct dump_parser *parser, const struct total_keys *keys) {
  return with_spread(parser, keys, signed_field(&parser->columns, keys->value));
}

static void parse_location(struct dump_parser *parser, struct record *record) {
  struct columns *columns = &parser->columns;
  char *at = columns_field(columns, "at"), *in = columns_field(columns, "in");
  char *line = in ? in : at;
  if (!line)
    return;
  const char *file = strsep(&line, ":");
  if (!line || (at && in))
    columns_fail(columns, "expected one location, as FILE:LINE");
  record->local = in != NULL;
  record->line = (uint32_t)columns_parse(columns, "line", line, 0, UINT32_MAX, 0);
  record->file = dump_resolve_id(parser, FILE_IDS,
                                 (int64_t)columns_parse(columns, "file", file, 1, INT64_MAX, 0));
}

static int compare_buckets(const void *left, const void *right) {
  const struct bucket *a = left, *b = right;
  return (a->low > b->low) - (a->low < b->low);
}

static void parse_buckets(struct columns *columns, struct hist *hist, char *list) {
  size_t capacity = 0;
  while (list && *list && !columns->failed) {
    char *count = strsep(&list, ",");
    const char *low = strsep(&count, ":");
    struct bucket bucket = {
        .low = (int64_t)columns_parse(columns, "bucket", low, INT64_MIN, INT64_MAX, 0),
        .count =
            (int64_t)columns_parse(columns, "bucket's count", count ? count : "", 0, INT64_MAX, 0)};
    if (tally_bucket_range(tally_bucket_of(bucket.low, hist->split), hist->split).low != bucket.low)
      columns_fail(columns, "no bucket starts at %s with split=%u", low, hist->split);
    hist->buckets = memory_reserve(hist->buckets, &capacity, hist->bucket_count + 1, sizeof bucket);
    if (bucket.count)
      hist->buckets[hist->bucket_count++] = bucket;
  }
  if (hist->bucket_count)
    qsort(hist->buckets, hist->bucket_count, sizeof *hist->buckets, compare_buckets);
}

static void parse_hist(struct dump_parser *parser, struct record *record) {
  struct columns *columns = &parser->columns;
  struct hist *hist = record->hist;
  record->number = with_spread(parser, TOTAL_KEYS("count"), record->number.value);
  hist->sum = total_field(parser, TOTAL_KEYS("sum"));
  hist->min = signed_field(columns, "min");
  hist->max = signed_field(columns, "max");
  hist->ticks = flag_field(columns, "ticks");
  hist->bounds = flag_field(columns, "bounds");
  hist->split = (uint32_t)columns_parse(columns, "split", columns_field(columns, "split"), 1,
                                        TALLY_MAX_SPLIT, TALLY_DEFAULT_SPLIT);
  parse_buckets(columns, hist, columns_field(columns, "buckets"));
  int128 samples = 0;
  for (uint32_t i = 0; i < hist->bucket_count; i++)
    samples += hist->buckets[i].count;
  bool saturated = record->overflow && record->number.value == INT64_MAX && samples > 0;
  if (samples != record->number.value && !saturated)
    columns_fail(columns, "the buckets hold %s samples, but the count is %" PRId64,
                 integer_text(samples).text, record->number.value);
}

static void parse_gauge(struct dump_parser *parser, struct gauge *gauge) {
  struct columns *columns = &parser->columns;
  gauge->max = signed_field(columns, "max");
  gauge->capacity = signed_field(columns, "capacity");
  gauge->inherited = signed_field(columns, "inherited");
  gauge->ticks = count_field(columns, "ticks");
  gauge->level_sum = signed_field(columns, "level_sum");
  gauge->full = count_field(columns, "full");
  gauge->bounds = flag_field(columns, "bounds");
  int64_t peaks =
      integer_field(columns, "peaks", INT64_MIN, parser->dump.runs == 1 ? gauge->max : 0);
  gauge->peaks = with_spread(parser, TOTAL_KEYS("peaks"), peaks);
}

static void parse_timer(struct dump_parser *parser, struct record *record) {
  struct columns *columns = &parser->columns;
  struct timer *timer = record->timer;
  record->number = with_spread(parser, TOTAL_KEYS("calls"), record->number.value);
  timer->total_ns = total_field(parser, TOTAL_KEYS("total_ns"));
  timer->self_ns = total_field(parser, TOTAL_KEYS("self_ns"));
  timer->cost_ns = signed_field(columns, "cost_ns");
  const struct record *parent = dump_resolve_id(parser, TIMER_IDS, count_field(columns, "parent"));
  timer->parent = parent ? parser->dump.records[parent->index] : NULL;
  if (parent && parent->timer->depth + 1 == PROFILE_MAX_DEPTH)
    columns_fail(columns, "timers nest deeper than the limit of %d", PROFILE_MAX_DEPTH);
}

static int128 event_integer(struct columns *columns, const char *key, bool *present) {
  const char *text = columns_field(columns, key);
  *present |= text != NULL;
  return columns_parse(columns, key, text, INT64_MIN, UINT64_MAX, 0);
}

static double event_real(struct columns *columns, const char *key, bool *present) {
  const char *text = columns_field(columns, key);
  double value = 0;
  *present |= text != NULL;
  if (text && !parse_real(text, &value))
    columns_fail(columns, "the %s is '%.60s', not a number", key, text);
  return value;
}

static void parse_event(struct dump_parser *parser, struct record *record) {
  struct columns *columns = &parser->columns;
  struct event *event = record->event;
  record->number = with_spread(parser, TOTAL_KEYS("count"), record->number.value);
  event->context = dump_resolve_id(parser, CONTEXT_IDS, count_field(columns, "context"));
  event->sum = event_integer(columns, "sum", &event->has_integers);
  event->min = event_integer(columns, "min", &event->has_integers);
  event->max = event_integer(columns, "max", &event->has_integers);
  event->real_sum = event_real(columns, "real_sum", &event->has_reals);
  event->real_min = event_real(columns, "real_min", &event->has_reals);
  event->real_max = event_real(columns, "real_max", &event->has_reals);
  event->bounds = flag_field(columns, "bounds");
}

static void parse_common(struct dump_parser *parser, struct record *record) {
  struct columns *columns = &parser->columns;
  bool may_be_negative = record->kind == KIND_COUNT || record->kind == KIND_GAUGE;
  record->name = columns_text(columns, "name");
  if (strlen(record->name) > TALLY_MAX_NAME)
    columns_fail(columns, "the name is longer than the limit of %d bytes", TALLY_MAX_NAME);
  record->number.value =
      columns_integer(columns, "value", may_be_negative ? INT64_MIN : 0, INT64_MAX);
  columns_end(columns);
  parse_location(parser, record);
  record->sites = integer_field(columns, "static", 0, record->file != NULL);
  record->module_sites = count_field(columns, "module_static");
  record->overflow = flag_field(columns, "overflow");
}

/* NULL after any mistake in the line. */
static struct record *store(struct dump_parser *parser, const struct record *parsed) {
  if (parser->columns.failed)
    return NULL;
  struct record_key key = record_key(parsed);
  struct record *record = profile_record(&parser->dump, &key);
  profile_locate(&parser->dump, record, parsed->file, parsed->line);
  parser->columns.failed = !record_add(record, parsed, parser->columns.failure);
  return record;
}

static void read_counter(struct dump_parser *parser, struct record parsed) {
  size_t fields_before = parser->columns.fields_taken;
  parsed.number = with_spread(parser, TOTAL_KEYS("value"), parsed.number.value);
  bool plain =
      parser->columns.fields_taken == fields_before && !parsed.module_sites && !parsed.overflow;
  struct record *record = store(parser, &parsed);
  if (record && plain && parser->replay)
    replay_saw_counter(parser->replay, record, parsed.number.value);
}

static void read_hist(struct dump_parser *parser, struct record parsed) {
  parsed.hist = &(struct hist){0};
  parse_hist(parser, &parsed);
  store(parser, &parsed);
  free(parsed.hist->buckets);
}

static void read_gauge(struct dump_parser *parser, struct record parsed) {
  parsed.gauge = &(struct gauge){0};
  parse_gauge(parser, parsed.gauge);
  store(parser, &parsed);
}

static void read_timer(struct dump_parser *parser, struct record parsed) {
  parsed.timer = &(struct timer){0};
  parse_timer(parser, &parsed);
  int64_t id = count_field(&parser->columns, "id");
  const struct record *record = store(parser, &parsed);
  if (record && id)
    dump_define_id(parser, TIMER_IDS, id, record);
}

static void read_event(struct dump_parser *parser, struct record parsed) {
  parsed.event = &(struct event){0};
  parse_event(parser, &parsed);
  store(parser, &parsed);
}

void dump_parse_record(struct dump_parser *parser, enum kind kind) {
  static void (*const readers[KINDS])(struct dump_parser *, struct record) = {
      read_counter, read_hist, read_gauge, read_timer, read_event};
  struct record parsed = {.kind = (uint8_t)kind};
  parse_common(parser, &parsed);
  readers[kind](parser, parsed);
}
