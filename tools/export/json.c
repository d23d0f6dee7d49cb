#include "export/export.h"
#include "export/json_value.h"
#include "query/query.h"

#include <inttypes.h>

enum { JSON_FORMAT = 1 };

static json_object *new_buckets(const struct hist *hist) {
  json_object *buckets = json_object_new_array();
  for (uint32_t i = 0; i < hist->bucket_count; i++) {
    json_object *bucket = json_object_new_array_ext(3);
    json_append(bucket, json_object_new_int64(hist->buckets[i].low));
    json_append(bucket, json_object_new_int64(bucket_high(hist, &hist->buckets[i])));
    json_append(bucket, json_object_new_int64(hist->buckets[i].count));
    json_append(buckets, bucket);
  }
  return buckets;
}

static json_object *new_record(const struct profile *profile, const struct record *record) {
  json_object *object = json_object_new_object();
  json_put(object, "kind", json_object_new_string(kind_name(record->kind)));
  json_put(object, "name", json_text(record->name));
  if (record->file)
    json_put(object, "file", json_text(record->file));
  if (record->line)
    json_put(object, "line", json_object_new_int64(record->line));
  for (const struct field *field = kind_fields(record->kind); field->name; field++)
    json_put(object, field->name, json_number(field->read(profile, record)));
  if (record->kind == KIND_HIST)
    json_put(object, "buckets", new_buckets(record->hist));
  else if (record->kind == KIND_TIMER)
    json_put(object, "path", json_timer_path(record));
  else if (record->kind == KIND_EVENT)
    json_put(object, "context", json_context(record->event->context));
  if (record->enumerator)
    json_put(object, "enumerator", json_text(record->enumerator));
  if (record->nanoseconds)
    json_put(object, "unit", json_object_new_string("ns"));
  if (record_has_bounds(record))
    json_put(object, "bounds", json_object_new_boolean(true));
  const struct standby *standby = standby_of(&profile->standbys, record->name);
  if (standby) {
    json_put(object, "on_ns", json_object_new_int64(standby->state.on_ns));
    json_put(object, "off_ns", json_object_new_int64(standby->state.off_ns));
  }
  if (record_was_off(profile, record))
    json_put(object, "off", json_object_new_boolean(true));
  if (record->overflow)
    json_put(object, "overflow", json_object_new_boolean(true));
  return object;
}

/* Both are left out when there is nothing to say. */
static void write_remarks(FILE *stream, const struct profile *profile) {
  bool any = false;
  for (size_t i = 0; i < profile->notes.count; i++) {
    const struct remark *note = profile->notes.items[i];
    if (!note->number)
      continue;
    fputs(any ? ", " : "\"notes\": {", stream);
    json_emit(stream, json_text(note->text), "");
    fprintf(stream, ": %" PRId64, note->number);
    any = true;
  }
  fputs(any ? "}, " : "", stream);
  any = false;
  for (size_t i = 0; i < profile->rules.count; i++) {
    if (profile->rules.items[i]->number)
      continue;
    fputs(any ? ", " : "\"unmatched_rules\": [", stream);
    json_emit(stream, json_text(profile->rules.items[i]->text), "");
    any = true;
  }
  fputs(any ? "], " : "", stream);
}

static bool finish(struct export_job *job, struct profile *profile, struct failure *failure) {
  (void)failure;
  FILE *stream = job->stream;
  fprintf(stream, "{\"format\": %d, \"runs\": %" PRId64 ", ", JSON_FORMAT, profile->runs);
  write_remarks(stream, profile);
  fputs("\"records\": [", stream);
  for (size_t i = 0; i < profile->record_count; i++) {
    fputs(i ? ",\n" : "\n", stream);
    json_emit(stream, new_record(profile, profile->records[i]), "");
  }
  fputs("\n]}\n", stream);
  return true;
}

const struct export_format export_json = {.name = "json", .finish = finish};
