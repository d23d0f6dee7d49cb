#include "profile/profile.h"

#include "profile/record_index.h"
#include "support/hash.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct text_entry {
  UT_hash_handle hh;
  char text[];
};

/* Both texts are interned, so the pointers tell contexts apart. */
struct context_identity {
  const struct context *parent;
  const char *key, *value;
};

struct context_entry {
  struct context context;
  struct context_identity identity;
  UT_hash_handle hh;
};

void profile_free(struct profile *profile) {
  for (size_t i = 0; profile->has_histograms && i < profile->record_count; i++)
    if (profile->records[i]->kind == KIND_HIST)
      free(profile->records[i]->hist->buckets);
  free(profile->records);
  free(profile->contexts);
  record_index_drop(profile);
  remarks_free(&profile->rules);
  remarks_free(&profile->notes);
  standbys_free(&profile->standbys);
  HASH_CLEAR(hh, profile->texts);
  HASH_CLEAR(hh, profile->context_table);
  pool_free(&profile->pool);
  *profile = (struct profile){0};
}

static const char *intern(struct profile *profile, const char *text) {
  struct text_entry *entry = NULL;
  size_t length = strlen(text);
  HASH_FIND(hh, profile->texts, text, length, entry);
  if (!entry) {
    entry = pool_new(&profile->pool, sizeof *entry + length + 1);
    memcpy(entry->text, text, length + 1);
    HASH_ADD_KEYPTR(hh, profile->texts, entry->text, length, entry);
  }
  return entry->text;
}

/* Neighbouring records mostly share their file. */
static const char *intern_file(struct profile *profile, const char *file) {
  if (!profile->last_file || strcmp(profile->last_file, file) != 0)
    profile->last_file = intern(profile, file);
  return profile->last_file;
}

static void add_details(struct profile *profile, struct record *record,
                        const struct record_key *key) {
#define DETAILS_SIZE(constant, word, ...) sizeof(struct word),
  static const size_t sizes[] = {TALLY_KINDS(DETAILS_SIZE)};
  if (sizes[key->kind])
    record->details = pool_new(&profile->pool, sizes[key->kind]);
  profile->has_histograms |= key->kind == KIND_HIST;
  if (key->parent) {
    record->timer->parent = key->parent;
    record->timer->depth = key->parent->timer->depth + 1;
  }
  if (key->context)
    record->event->context = key->context;
}

struct record *profile_record(struct profile *profile, const struct record_key *key) {
  struct record_slot *slot = record_index_slot(profile, key);
  if (slot->position)
    return profile->records[slot->position - 1];

  struct record *record = pool_new(&profile->pool, sizeof *record);
  record->kind = (uint8_t)key->kind;
  record->name_length = (uint32_t)strlen(key->name);
  record->name = pool_copy_text(&profile->pool, key->name, record->name_length);
  record->local = key->local_file != NULL;
  record->file = record->local ? intern_file(profile, key->local_file) : NULL;
  record->index = (uint32_t)profile->record_count;
  add_details(profile, record, key);

  profile->records = memory_reserve(profile->records, &profile->record_capacity,
                                    profile->record_count + 1, sizeof(struct record *));
  profile->records[profile->record_count++] = record;
  profile->sorted = false;
  slot->position = record->index + 1;
  return record;
}

struct record *profile_find(struct profile *profile, const struct record_key *key) {
  uint32_t position = record_index_slot(profile, key)->position;
  return position ? profile->records[position - 1] : NULL;
}

struct record_key record_key(const struct record *record) {
  return (struct record_key){.kind = record->kind,
                             .name = record->name,
                             .local_file = record->local ? record->file : NULL,
                             .parent = record->kind == KIND_TIMER ? record->timer->parent : NULL,
                             .context = record->kind == KIND_EVENT ? record->event->context : NULL};
}

void profile_locate(struct profile *profile, struct record *record, const char *file,
                    uint32_t line) {
  if (!file)
    return;
  int order = record->file ? strcmp(file, record->file) : -1;
  if (order < 0 && !record->local) {
    record->file = intern_file(profile, file);
    record->line = line;
  } else if (order == 0 && line && (!record->line || line < record->line)) {
    record->line = line;
  }
}

const struct context *profile_context(struct profile *profile, const struct context *parent,
                                      const char *key, const char *value) {
  struct context_identity identity;
  memset(&identity, 0, sizeof identity); /* it is hashed as bytes */
  identity.parent = parent;
  identity.key = intern(profile, key);
  identity.value = intern(profile, value);
  struct context_entry *entry = NULL;
  HASH_FIND(hh, profile->context_table, &identity, sizeof identity, entry);
  if (entry)
    return &entry->context;

  entry = pool_new(&profile->pool, sizeof *entry);
  entry->identity = identity;
  entry->context = (struct context){.parent = parent,
                                    .key = identity.key,
                                    .value = identity.value,
                                    .depth = parent ? parent->depth + 1 : 0,
                                    .index = (uint32_t)profile->context_count};
  HASH_ADD(hh, profile->context_table, identity, sizeof identity, entry);
  profile->contexts = memory_reserve(profile->contexts, &profile->context_capacity,
                                     profile->context_count + 1, sizeof(struct context *));
  profile->sorted = false;
  return profile->contexts[profile->context_count++] = &entry->context;
}

void profile_add_rule(struct profile *profile, const char *text, bool matched) {
  remarks_add(&profile->rules, text)->number |= matched;
}

void profile_add_note(struct profile *profile, const char *key, int64_t times) {
  struct remark *note = remarks_add(&profile->notes, key);
  note->number = add_saturating(note->number, times, &(bool){false});
}

int64_t profile_note(const struct profile *profile, const char *key) {
  const struct remark *note = remarks_find(&profile->notes, key);
  return note ? note->number : 0;
}

int64_t profile_parent_stop_ns(const struct profile *profile) {
  return profile->parent_stop_ns || !profile->elapsed_ns ? profile->parent_stop_ns
                                                         : profile->stop_ns;
}

int64_t profile_wall_ns(const struct profile *profile) {
  int64_t since = MAX(profile_parent_stop_ns(profile), profile->start_ns);
  int64_t outlived = since > 0 ? MAX(profile->stop_ns - since, 0) : 0;
  if (profile->runs <= 1)
    return add_saturating(profile->elapsed_ns, outlived, &(bool){false});
  /* Of several runs, only the last shows how long its children went on. */
  return outlived > profile->elapsed_ns / profile->runs / 100 ? 0 : profile->elapsed_ns;
}

/* A timer that was running as it went off goes on, and another rule may feed the same name. */
bool record_was_off(const struct profile *profile, const struct record *record) {
  return record->number.value == 0 &&
         (record->kind != KIND_TIMER || record->timer->total_ns.value == 0) &&
         standby_was_never_on(standby_of(&profile->standbys, record->name));
}
