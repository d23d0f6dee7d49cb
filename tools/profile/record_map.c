#include "profile/record_map.h"

#include <stdlib.h>

struct record_map record_map_begin(struct profile *into, const struct profile *from) {
  const struct context **contexts = memory_new(from->context_count, sizeof(struct context *));
  for (size_t i = 0; i < from->context_count; i++) {
    const struct context *context = from->contexts[i];
    const struct context *parent = context->parent ? contexts[context->parent->index] : NULL;
    contexts[i] = profile_context(into, parent, context->key, context->value);
  }
  return (struct record_map){.into = into,
                             .contexts = contexts,
                             .timers = memory_new(from->record_count, sizeof(struct record *))};
}

void record_map_end(struct record_map *map) {
  free(map->contexts);
  free(map->timers);
}

struct record_key record_map_key(const struct record_map *map, const struct record *record) {
  struct record_key key = record_key(record);
  if (key.parent)
    key.parent = map->timers[key.parent->index];
  if (key.context)
    key.context = map->contexts[key.context->index];
  return key;
}

struct record *record_map_add_as(struct record_map *map, const struct record *record,
                                 const struct record_key *key) {
  struct record *mapped = profile_record(map->into, key);
  if (record->kind == KIND_TIMER)
    map->timers[record->index] = mapped;
  return mapped;
}

struct record *record_map_add(struct record_map *map, const struct record *record) {
  struct record_key key = record_map_key(map, record);
  return record_map_add_as(map, record, &key);
}
