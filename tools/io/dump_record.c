/* Parses the lines of a dump that hold records, by the table in common/records.h. */
#include "common/buckets.h"
#include "io/dump_parser.h"
#include "io/line_cache.h"
#include "io/site_owners.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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
  uint32_t split = (uint32_t)hist->split;
  size_t capacity = 0;
  while (list && *list && !columns->failed) {
    char *count = strsep(&list, ",");
    const char *low = strsep(&count, ":");
    struct bucket bucket = {
        .low = (int64_t)columns_parse(columns, "bucket", low, INT64_MIN, INT64_MAX, 0),
        .count =
            (int64_t)columns_parse(columns, "bucket's count", count ? count : "", 0, INT64_MAX, 0)};
    if (tally_bucket_range(tally_bucket_of(bucket.low, split), split).low != bucket.low)
      columns_fail(columns, "no bucket starts at %s with split=%u", low, split);
    hist->buckets = memory_reserve(hist->buckets, &capacity, hist->bucket_count + 1, sizeof bucket);
    if (bucket.count)
      hist->buckets[hist->bucket_count++] = bucket;
  }
  if (hist->bucket_count)
    qsort(hist->buckets, hist->bucket_count, sizeof *hist->buckets, compare_buckets);
}

static void check_samples(struct columns *columns, const struct record *record) {
  int128 samples = 0;
  for (uint32_t i = 0; i < record->hist->bucket_count; i++)
    samples += record->hist->buckets[i].count;
  bool saturated = record->overflow && record->number.value == INT64_MAX && samples > 0;
  if (samples != record->number.value && !saturated)
    columns_fail(columns, "the buckets hold %s samples, but the count is %" PRId64,
                 integer_text(samples).text, record->number.value);
}

static void parse_spread(struct dump_parser *parser, const struct record_field *field,
                         struct total *total) {
  struct columns *columns = &parser->columns;
  int64_t runs = parser->dump.runs;
  total->loose =
      (int64_t)columns_parse(columns, field->loose_key, columns_field(columns, field->loose_key),
                             INT64_MIN, INT64_MAX, default_loose(total, runs));
  total->squares = default_squares(total, runs);
  const char *squares = columns_field(columns, field->squares_key);
  if (squares && !parse_unsigned(squares, &total->squares))
    columns_fail(columns, "the %s is '%.60s', not an integer from 0 to 2^128-1", field->squares_key,
                 squares);
}

static void parse_parent(struct dump_parser *parser, struct timer *timer, int64_t id) {
  timer->parent = (struct record *)dump_resolve_id(parser, TIMER_IDS, id);
  dump_check_parent(parser, timer->parent);
}

static void parse_value(struct dump_parser *parser, struct record *record,
                        const struct record_field *field, char *text) {
  struct columns *columns = &parser->columns;
  const char *key = field->key;
  record->has_integers |= field->absent == TALLY_ABSENT_NO_INTEGERS;
  record->has_reals |= field->absent == TALLY_ABSENT_NO_REALS;
  switch (field->type) {
  case TALLY_TYPE_INTEGER:
  case TALLY_TYPE_TOTAL:
    field_set(record, field, columns_parse(columns, key, text, INT64_MIN, INT64_MAX, 0));
    break;
  case TALLY_TYPE_COUNT:
  case TALLY_TYPE_ID:
    field_set(record, field, columns_parse(columns, key, text, 0, INT64_MAX, 0));
    break;
  case TALLY_TYPE_WIDE:
    field_set(record, field, columns_parse(columns, key, text, INT64_MIN, UINT64_MAX, 0));
    break;
  case TALLY_TYPE_FLAG:
    field_set(record, field, columns_parse(columns, key, text, 0, 1, 0));
    break;
  case TALLY_TYPE_TEXT:
    if (!text_unescape(text))
      columns_fail(columns, "the %s holds a backslash that starts no valid escape", key);
    else if (*text)
      *(const char **)field_place(record, field) = field_text(text);
    break;
  case TALLY_TYPE_SPLIT:
    field_set(record, field, columns_parse(columns, key, text, 1, TALLY_MAX_SPLIT, 1));
    break;
  case TALLY_TYPE_REAL:
    if (!parse_real(text, field_place(record, field)))
      columns_fail(columns, "the %s is '%.60s', not a number", key, text);
    break;
  case TALLY_TYPE_BUCKETS:
    parse_buckets(columns, record->hist, text);
    break;
  case TALLY_TYPE_PARENT:
    parse_parent(parser, record->timer,
                 (int64_t)columns_parse(columns, key, text, 0, INT64_MAX, 0));
    break;
  case TALLY_TYPE_CONTEXT:
    record->event->context = dump_resolve_id(
        parser, CONTEXT_IDS, (int64_t)columns_parse(columns, key, text, 0, INT64_MAX, 0));
    break;
  }
}

/* Returns whether the record's number is all that the line adds. The other fields of such a line
 * change nothing when they are merged for a second time. */
static bool parse_fields(struct dump_parser *parser, struct record *record) {
  struct columns *columns = &parser->columns;
  const struct record_field *number = record_fields[record->kind];
  bool adds_more = false;
  for (const struct record_field *field = number; field->key; field++) {
    size_t taken = columns->fields_taken;
    char *text = field == number ? NULL : columns_field(columns, field->key);
    if (text) {
      parse_value(parser, record, field, text);
    } else if (field->absent != TALLY_ABSENT_ZERO && field->absent < TALLY_ABSENT_NO_SAMPLES) {
      struct tally_defaults defaults = record_defaults(record, parser->dump.runs);
      field_set(record, field, tally_default(field->absent, &defaults));
    }
    if (field->type == TALLY_TYPE_TOTAL)
      parse_spread(parser, field, field_place(record, field));
    adds_more |= columns->fields_taken > taken && field->merge != TALLY_MERGE_GREATEST &&
                 field->merge != TALLY_MERGE_AGREED;
  }
  return !adds_more && !record->overflow;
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

void dump_parse_record(struct dump_parser *parser, enum kind kind) {
  struct columns *columns = &parser->columns;
  union any_details details;
  memset(&details, 0, sizeof details);
  struct record parsed = {.kind = (uint8_t)kind, .details = &details};
  parsed.name = dump_parse_name(parser);
  const char *number = columns->rest;
  parsed.number.value = columns_integer(columns, "value", kind_least_number(kind), INT64_MAX);
  columns_end(columns);
  parse_location(parser, &parsed);
  bool only_number_adds = parse_fields(parser, &parsed);
  if (kind == KIND_HIST)
    check_samples(columns, &parsed);

  char *owners = columns_field(columns, "owners");
  struct record *record = store(parser, &parsed);
  if (record && owners)
    site_owners_add(parser, record, owners);
  if (kind == KIND_HIST)
    free(details.hist.buckets);
  if (record && kind == KIND_TIMER && details.timer.id)
    dump_define_id(parser, TIMER_IDS, details.timer.id, record);
  if (record && kind == KIND_COUNT && only_number_adds && !owners && parser->cache)
    line_cache_saw_counter(parser->cache, record, parsed.number.value,
                           (size_t)(number - columns->line), strlen(number));
}
