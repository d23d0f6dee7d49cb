/* Tally's text and numbers as json-c values. NULL is JSON's null. */
#ifndef TALLY_EXPORT_JSON_VALUE_H
#define TALLY_EXPORT_JSON_VALUE_H

#include "profile/record.h"

#include <json-c/json.h>
#include <stdio.h>

/* Bytes that are not UTF-8 become `\xHH`. */
json_object *json_text(const char *text);
/* So do control characters, for text that a person will read. */
json_object *json_shown_text(const char *text);
/* JSON has no infinity and no NaN, so those are null, like a missing value. */
json_object *json_number(struct number number);
/* The names of the timers from the root down to this one. */
json_object *json_timer_path(const struct record *timer);
/* A pair of key and value for each context, outermost first. */
json_object *json_context(const struct context *context);

/* Each takes over `value`. `key` must be new, and outlive the object. */
void json_put(json_object *object, const char *key, json_object *value);
void json_append(json_object *array, json_object *value);

/* Writes the value on one line, and frees it. Any of the ASCII characters in `also_escaped`, which
 * must be such as only strings hold, is written as `\uHHHH`. */
void json_emit(FILE *stream, json_object *value, const char *also_escaped);

#endif
