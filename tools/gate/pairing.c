#include "gate/pairing.h"

#include "common/bytes.h"
#include "profile/record_map.h"

#include <stdlib.h>

/* The files that a name has been seen in. */
struct name_files {
  const char *first[SIDES];
  bool several;
};

/* The old records go by translated names. */
struct attempt {
  struct pairing *pairing;
  const struct profile *const *profiles;
  bool follow_renames;
  struct translation *translations; /* by the index of the old record */
  struct profile local_names;       /* a counter for each; its index is that of its `files` */
  struct name_files *files;
  struct profile identities; /* a record for each pair, with the same index */
};

/* Makes it a name that no new record has. */
static void set_apart(struct translation *translation, const char *name) {
  char *apart = memory_format("\n%s", name);
  free(translation->name);
  translation->name = apart;
}

static struct translation settle(const struct attempt *attempt, struct translation translation,
                                 const char *name) {
  if (translation.displaced || (translation.name && !attempt->follow_renames)) {
    set_apart(&translation, name);
    attempt->pairing->has_set_apart = true;
  }
  return translation;
}

static struct translation translate(const struct attempt *attempt, const struct record *old) {
  struct renames *renames = attempt->pairing->renames;
  char *moved = paths_rename(attempt->pairing->paths, old->name);
  if (moved || !renames)
    return (struct translation){.name = moved};
  return settle(attempt, renames_translate(renames, old), old->name);
}

static const char *name_of(const struct attempt *attempt, enum side side,
                           const struct record *record) {
  const char *name = side == BEFORE ? attempt->translations[record->index].name : NULL;
  return name ? name : record->name;
}

static struct name_files *files_of(struct attempt *attempt, const char *name) {
  if (attempt->local_names.record_count == 0)
    return NULL;
  const struct record *known =
      profile_find(&attempt->local_names, &(struct record_key){.kind = KIND_COUNT, .name = name});
  return known ? &attempt->files[known->index] : NULL;
}

static void find_shared_names(struct attempt *attempt) {
  static const char everywhere[] = "";
  for (int side = 0; side < SIDES; side++)
    for (size_t i = 0; i < attempt->profiles[side]->record_count; i++) {
      const struct record *record = attempt->profiles[side]->records[i];
      struct record_key key = {.kind = KIND_COUNT, .name = name_of(attempt, side, record)};
      if (record->local)
        profile_record(&attempt->local_names, &key);
    }
  attempt->files = memory_new(attempt->local_names.record_count, sizeof *attempt->files);
  for (int side = 0; side < SIDES; side++)
    for (size_t i = 0; i < attempt->profiles[side]->record_count; i++) {
      const struct record *record = attempt->profiles[side]->records[i];
      struct name_files *files = files_of(attempt, name_of(attempt, side, record));
      if (!files)
        continue;
      const char *file = record->local ? record->file : everywhere;
      files->several |= files->first[side] && files->first[side] != file;
      files->first[side] = file;
    }
}

/* A `context` rule makes the function's name a context's value. */
static void translate_contexts(struct attempt *attempt, struct record_map *map) {
  for (size_t i = 0; i < attempt->profiles[BEFORE]->context_count; i++) {
    const struct context *old = attempt->profiles[BEFORE]->contexts[i];
    char *value =
        settle(attempt, renames_translate_value(attempt->pairing->renames, old->value), old->value)
            .name;
    const struct context *parent = old->parent ? map->contexts[old->parent->index] : NULL;
    map->contexts[i] =
        profile_context(&attempt->identities, parent, old->key, value ? value : old->value);
    free(value);
  }
}

static void add_record(struct attempt *attempt, struct record_map *map, enum side side,
                       const struct record *record) {
  struct record_key key = record_map_key(map, record);
  key.name = name_of(attempt, side, record);
  bool name_is_shared = record->local && files_of(attempt, key.name)->several;
  key.local_file = name_is_shared ? path_after(attempt->pairing->paths, side, record->file) : NULL;
  /* Two old names may translate to one, and neither record may be lost. */
  while (side == BEFORE && attempt->pairing->renames && profile_find(&attempt->identities, &key)) {
    set_apart(&attempt->translations[record->index], key.name);
    key.name = name_of(attempt, side, record);
  }
  struct pair *pair = &attempt->pairing->pairs[record_map_add_as(map, record, &key)->index];
  pair->records[side] = record;
  pair->name_is_shared = name_is_shared;
  if (pair->records[BEFORE]) {
    const struct translation *translation = &attempt->translations[pair->records[BEFORE]->index];
    pair->rename = translation->rename;
    pair->uncertain = side == AFTER && translation->uncertain;
  }
}

static void pair_by_names(struct pairing *pairing, const struct profile *const profiles[SIDES],
                          bool follow_renames) {
  size_t olds = profiles[BEFORE]->record_count;
  struct attempt attempt = {.pairing = pairing,
                            .profiles = profiles,
                            .follow_renames = follow_renames,
                            .translations = memory_new(olds, sizeof(struct translation))};
  for (size_t i = 0; i < olds; i++)
    attempt.translations[i] = translate(&attempt, profiles[BEFORE]->records[i]);
  find_shared_names(&attempt);
  pairing->pairs = memory_new(olds + profiles[AFTER]->record_count, sizeof(struct pair));
  for (int side = 0; side < SIDES; side++) {
    struct record_map map = record_map_begin(&attempt.identities, profiles[side]);
    if (side == BEFORE && pairing->renames)
      translate_contexts(&attempt, &map);
    for (size_t i = 0; i < profiles[side]->record_count; i++)
      add_record(&attempt, &map, side, profiles[side]->records[i]);
    record_map_end(&map);
  }
  pairing->count = attempt.identities.record_count;

  for (size_t i = 0; i < olds; i++)
    free(attempt.translations[i].name);
  free(attempt.translations);
  profile_free(&attempt.identities);
  profile_free(&attempt.local_names);
  free(attempt.files);
}

/* A hash of all that a rename would change, in any order. */
static uint64_t hash_of_names(const struct profile *profile) {
  uint64_t hash = 0;
  for (size_t i = 0; i < profile->record_count; i++) {
    const struct record *record = profile->records[i];
    hash += tally_bytes_hash((uint64_t)record->fingerprint, record->name, record->name_length);
  }
  return hash;
}

struct pairing pair_records(const struct profile *const profiles[SIDES], enum renaming renaming) {
  struct pairing pairing = {.paths = memory_new(1, sizeof(struct paths))};
  *pairing.paths = paths_match(profiles);
  if (renaming != RENAMES_IGNORED &&
      hash_of_names(profiles[BEFORE]) != hash_of_names(profiles[AFTER]))
    pairing.renames = renames_find(profiles, pairing.paths);
  pair_by_names(&pairing, profiles, renaming == RENAMES_FOLLOWED);
  return pairing;
}

void pairing_free(struct pairing *pairing) {
  free(pairing->pairs);
  renames_free(pairing->renames);
  paths_free(pairing->paths);
  free(pairing->paths);
}
