#include "export/json_value.h"

#include "support/memory.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static json_object *escaped_string(const char *text, enum escaping escaping) {
  char *escaped = text_escape(text, escaping);
  json_object *string = json_object_new_string(escaped);
  free(escaped);
  return string;
}

json_object *json_text(const char *text) { return escaped_string(text, ESCAPE_INVALID); }

json_object *json_shown_text(const char *text) { return escaped_string(text, ESCAPE_CONTROLS); }

json_object *json_number(struct number number) {
  if (number.type == NUMBER_INTEGER)
    return number.integer < 0 ? json_object_new_int64((int64_t)number.integer)
                              : json_object_new_uint64((uint64_t)number.integer);
  if (number.type == NUMBER_REAL && isfinite(number.real))
    return json_object_new_double_s(number.real, real_text(number.real).text);
  return NULL;
}

void json_put(json_object *object, const char *key, json_object *value) {
  if (json_object_object_add_ex(object, key, value,
                                JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_ADD_CONSTANT_KEY) != 0)
    memory_exhausted();
}

void json_append(json_object *array, json_object *value) {
  if (json_object_array_add(array, value) != 0)
    memory_exhausted();
}

/* json-c leaves as they are the controls past U+001F, which a terminal would obey. */
void json_emit(FILE *stream, json_object *value, const char *also_escaped) {
  const char *text = json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE);
  if (!text)
    memory_exhausted();
  char *special = memory_format("\x7F\xC2%s", also_escaped);
  for (;;) {
    size_t plain = strcspn(text, special);
    fwrite(text, 1, plain, stream);
    text += plain;
    if (!*text)
      break;
    text += *text == '\xC2';
    fprintf(stream, "\\u%04x", (unsigned char)*text++);
  }
  free(special);
  json_object_put(value);
}

json_object *json_timer_path(const struct record *timer) {
  json_object *path = json_object_new_array();
  for (; timer; timer = timer->timer->parent)
    json_object_array_put_idx(path, timer->timer->depth, json_text(timer->name));
  return path;
}

json_object *json_context(const struct context *context) {
  json_object *pairs = json_object_new_array();
  for (; context; context = context->parent) {
    json_object *pair = json_object_new_array_ext(2);
    json_append(pair, json_text(context->key));
    json_append(pair, json_text(context->value));
    json_object_array_put_idx(pairs, context->depth, pair);
  }
  return pairs;
}
