#include "profile/counterpart.h"

#include <stdlib.h>

struct counterparts counterparts_begin(struct profile *into, const struct profile *from) {
  const struct context **contexts = memory_new(from->context_count, sizeof(struct context *));
  for (size_t i = 0; i < from->context_count; i++) {
    const struct context *context = from->contexts[i];
    const struct context *parent = context->parent ? contexts[context->parent->index] : NULL;
    contexts[i] = profile_context(into, parent, context->key, context->value);
  }
  return (struct counterparts){.into = into,
                               .contexts = contexts,
                               .timers = memory_new(from->record_count, sizeof(struct record *))};
}

void counterparts_end(struct counterparts *counterparts) {
  free(counterparts->contexts);
  free(counterparts->timers);
}

struct record_key counterpart_key(const struct counterparts *counterparts,
                                  const struct record *record) {
  struct record_key key = record_key(record);
  if (key.parent)
    key.parent = counterparts->timers[key.parent->index];
  if (key.context)
    key.context = counterparts->contexts[key.context->index];
  return key;
}

struct record *counterpart_at(struct counterparts *counterparts, const struct record *record,
                              const struct record_key *key) {
  struct record *counterpart = profile_record(counterparts->into, key);
  if (record->kind == KIND_TIMER)
    counterparts->timers[record->index] = counterpart;
  return counterpart;
}

struct record *counterpart_of(struct counterparts *counterparts, const struct record *record) {
  struct record_key key = counterpart_key(counterparts, record);
  return counterpart_at(counterparts, record, &key);
}
