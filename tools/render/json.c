#include "render/json.h"

#include "profile/query.h"
#include "profile/text.h"

#include <inttypes.h>
#include <json-c/json.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { JSON_FORMAT = 1 };

static void add(json_object *object, const char *key, json_object *value) {
  if (json_object_object_add_ex(object, key, value,
                                JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_ADD_CONSTANT_KEY) != 0)
    memory_exhausted();
}

static json_object *new_text(const char *text) {
  char *valid = text_escape(text, ESCAPE_INVALID);
  json_object *string = json_object_new_string(valid);
  free(valid);
  return string;
}

/* JSON has no infinity and no NaN, so those are null, like a missing value. */
static json_object *new_number(struct number number) {
  if (number.type == NUMBER_INTEGER)
    return number.integer < 0 ? json_object_new_int64((int64_t)number.integer)
                              : json_object_new_uint64((uint64_t)number.integer);
  if (number.type == NUMBER_REAL && isfinite(number.real))
    return json_object_new_double_s(number.real, real_text(number.real).text);
  return NULL;
}

static json_object *new_buckets(const struct hist *hist) {
  json_object *buckets = json_object_new_array();
  for (uint32_t i = 0; i < hist->bucket_count; i++) {
    json_object *bucket = json_object_new_array_ext(3);
    json_object_array_add(bucket, json_object_new_int64(hist->buckets[i].low));
    json_object_array_add(bucket, json_object_new_int64(bucket_high(hist, &hist->buckets[i])));
    json_object_array_add(bucket, json_object_new_int64(hist->buckets[i].count));
    json_object_array_add(buckets, bucket);
  }
  return buckets;
}

static json_object *new_path(const struct record *timer) {
  json_object *path = json_object_new_array();
  for (; timer; timer = timer->timer->parent)
    json_object_array_put_idx(path, timer->timer->depth, new_text(timer->name));
  return path;
}

static json_object *new_context(const struct context *context) {
  json_object *pairs = json_object_new_array();
  for (; context; context = context->parent) {
    json_object *pair = json_object_new_array_ext(2);
    json_object_array_add(pair, new_text(context->key));
    json_object_array_add(pair, new_text(context->value));
    json_object_array_put_idx(pairs, context->depth, pair);
  }
  return pairs;
}

static json_object *new_record(const struct profile *profile, const struct record *record) {
  json_object *object = json_object_new_object();
  add(object, "kind", json_object_new_string(kind_name(record->kind)));
  add(object, "name", new_text(record->name));
  if (record->file)
    add(object, "file", new_text(record->file));
  if (record->line)
    add(object, "line", json_object_new_int64(record->line));
  for (const struct field *field = kind_fields(record->kind); field->name; field++)
    add(object, field->name, new_number(field->read(profile, record)));
  if (record->kind == KIND_HIST)
    add(object, "buckets", new_buckets(record->hist));
  else if (record->kind == KIND_TIMER)
    add(object, "path", new_path(record));
  else if (record->kind == KIND_EVENT)
    add(object, "context", new_context(record->event->context));
  if (record_has_bounds(record))
    add(object, "bounds", json_object_new_boolean(true));
  if (record->overflow)
    add(object, "overflow", json_object_new_boolean(true));
  return object;
}

/* json-c leaves as they are the controls past U+001F, which a terminal would obey. */
static void write_and_free(FILE *stream, json_object *object) {
  const char *text = json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE);
  if (!text)
    memory_exhausted();
  for (;;) {
    size_t plain = strcspn(text, "\x7F\xC2");
    fwrite(text, 1, plain, stream);
    text += plain;
    if (!*text)
      break;
    text += *text == '\xC2';
    fprintf(stream, "\\u%04x", (unsigned char)*text++);
  }
  json_object_put(object);
}

/* Both are left out when there is nothing to say. */
static void write_remarks(FILE *stream, const struct profile *profile) {
  bool any = false;
  for (size_t i = 0; i < profile->notes.count; i++) {
    const struct remark *note = profile->notes.items[i];
    if (!note->number)
      continue;
    fputs(any ? ", " : "\"notes\": {", stream);
    write_and_free(stream, new_text(note->text));
    fprintf(stream, ": %" PRId64, note->number);
    any = true;
  }
  fputs(any ? "}, " : "", stream);
  any = false;
  for (size_t i = 0; i < profile->rules.count; i++) {
    if (profile->rules.items[i]->number)
      continue;
    fputs(any ? ", " : "\"unmatched_rules\": [", stream);
    write_and_free(stream, new_text(profile->rules.items[i]->text));
    any = true;
  }
  fputs(any ? "], " : "", stream);
}

void json_write(FILE *stream, struct profile *profile) {
  profile_sort(profile);
  fprintf(stream, "{\"format\": %d, \"runs\": %" PRId64 ", ", JSON_FORMAT, profile->runs);
  write_remarks(stream, profile);
  fputs("\"records\": [", stream);
  for (size_t i = 0; i < profile->record_count; i++) {
    fputs(i ? ",\n" : "\n", stream);
    write_and_free(stream, new_record(profile, profile->records[i]));
  }
  fputs("\n]}\n", stream);
}
