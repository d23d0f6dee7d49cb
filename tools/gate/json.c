/* The report for a script; docs/commands/diff.md lists its fields. */
#include "export/json_value.h"
#include "gate/formats.h"
#include "gate/wording.h"

#include <inttypes.h>
#include <math.h>

enum { JSON_FORMAT = 1 };

/* A whole number has no decimals. */
static json_object *new_mean(long double mean) {
  bool whole = mean == roundl(mean) && fabsl(mean) < 0x1p63;
  return json_number(whole ? number_integer((int64_t)mean) : number_real((double)mean));
}

static void put_flag(json_object *object, const char *key, bool value) {
  json_put(object, key, json_object_new_boolean(value));
}

static void put_identity(json_object *object, const struct change *change) {
  const struct record *record = change_record(change);
  json_put(object, "kind", json_text(kind_name(record->kind)));
  json_put(object, "name", json_text(change->family ? change->family : record->name));
  json_put(object, "field", json_text(change->field ? change->field : "value"));
  put_flag(object, "total", change->family);
  if (change->family)
    return;
  if (pair_is_renamed(&change->pair))
    json_put(object, "old_name", json_text(change->pair.records[BEFORE]->name));
  if (record->enumerator)
    json_put(object, "enumerator", json_text(record->enumerator));
  if (record->kind == KIND_TIMER)
    json_put(object, "path", json_timer_path(record));
  if (record->kind == KIND_EVENT)
    json_put(object, "context", json_context(record->event->context));
  if (record->file)
    json_put(object, "file", json_text(record->file));
  if (record->line)
    json_put(object, "line", json_object_new_int64(record->line));
}

static json_object *new_change(const struct change *change) {
  static const char *const sides[] = {"old", "new"};
  static const char *const evidence[] = {[EVIDENCE_CLEAR] = "clear",
                                         [EVIDENCE_NO_SPREAD] = "no-spread",
                                         [EVIDENCE_OVERFLOW] = "overflow",
                                         [EVIDENCE_OFF] = "off",
                                         [EVIDENCE_NOISY] = "noisy"};
  json_object *object = json_object_new_object();
  put_identity(object, change);
  for (int side = 0; side < SIDES; side++)
    json_put(object, sides[side],
             change_has_mean(change, side)
                 ? new_mean(change->sums[side] / change->row.sides[side].runs)
                 : NULL);
  bool known = !change_is_unknown(change);
  double before = fabs(change->row.sides[BEFORE].mean), spread = change_spread(change);
  json_put(object, "change", known ? new_mean(change->amount) : NULL);
  json_put(object, "percent",
           known && before != 0 && change->pair.records[AFTER]
               ? new_mean(100 * change->amount / before)
               : NULL);
  json_put(object, "spread_percent", known && spread >= 0 ? new_mean(100 * spread) : NULL);
  json_put(object, "evidence", json_text(evidence[change->evidence]));
  put_flag(object, "uncertain", change->pair.uncertain);
  const struct limit *limit = change->limit;
  /* 0.07 times 100 is not quite 7. */
  json_put(object, "limit_percent", limit ? new_mean(round(limit->threshold * 1e11) / 1e9) : NULL);
  if (limit && limit->text)
    json_put(object, "limit_pattern", json_text(limit->text));
  put_flag(object, "fails", change->fails);
  return object;
}

static json_object *new_rename(const struct rename *rename) {
  json_object *object = json_object_new_object();
  json_put(object, "old", json_text(rename->names[BEFORE]));
  json_put(object, "new", json_text(rename->names[AFTER]));
  put_flag(object, "uncertain", rename->uncertain);
  return object;
}

static void write_item(FILE *stream, size_t index, json_object *value) {
  fputs(index ? ",\n" : "\n", stream);
  json_emit(stream, value, "");
}

static void write_sentences(FILE *stream, const char *key, const struct remarks *sentences) {
  fprintf(stream, "\"%s\": [", key);
  for (size_t i = 0; i < sentences->count; i++)
    write_item(stream, i, json_text(sentences->items[i]->text));
  fputs("],\n", stream);
}

void diff_write_json(FILE *stream, const struct diff *diff, size_t top) {
  const char *verdict = diff_failed(diff) ? "\"failed\"" : "\"passed\"";
  fprintf(stream,
          "{\"format\": %d, \"gate\": %s, \"old_runs\": %" PRId64 ", \"new_runs\": %" PRId64
          ", \"compared\": %zu, \"failures\": %zu,\n",
          JSON_FORMAT, diff->gated ? verdict : "null", diff->runs[BEFORE], diff->runs[AFTER],
          diff->compared, diff->failures);
  write_sentences(stream, "lost", &diff->losses);
  write_sentences(stream, "notes", &diff->notes);
  fputs("\"renames\": [", stream);
  for (size_t i = 0; i < diff->rename_count; i++)
    write_item(stream, i, new_rename(diff->renames[i]));
  fputs("],\n\"changes\": [", stream);
  size_t written = 0;
  for (struct section_of_changes section = {0}; diff_next_section(diff, &section);)
    for (size_t i = 0; i < section.count && (!top || i < top); i++)
      write_item(stream, written++, new_change(section.changes[i]));
  fputs("]}\n", stream);
}
