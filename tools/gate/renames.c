#include "gate/renames.h"

#include "common/bytes.h"
#include "gate/matching.h"
#include "gate/mentions.h"
#include "support/hash.h"

#include <stdlib.h>
#include <string.h>

struct entry {
  struct item item;
  struct rename rename;
};

/* Finds an entry by a hash of what tells it from others. */
struct link {
  uint64_t key;
  struct entry *entry;
  UT_hash_handle hh;
};

struct item_list {
  struct item **items;
  size_t count, capacity;
};

struct renames {
  const struct paths *paths;
  struct link *links[SIDES];
  struct item_list functions, sites;
  struct mentions mentions;
  struct item **sole_functions[SIDES]; /* by a record's index; NULL unless it mentions only one */
  struct pool pool;
};

/* In place of a file's hash in a function's key. */
enum { GLOBAL, ANY_FILE };

static struct entry *find(const struct renames *renames, enum side side, uint64_t key) {
  struct link *link = NULL;
  HASH_FIND(hh, renames->links[side], &key, sizeof key, link);
  return link ? link->entry : NULL;
}

static void add_link(struct renames *renames, uint64_t key, struct entry *entry) {
  struct link *link = pool_new(&renames->pool, sizeof *link);
  *link = (struct link){.key = key, .entry = entry};
  HASH_ADD(hh, renames->links[entry->item.side], key, sizeof key, link);
}

static struct entry *add(struct renames *renames, uint64_t key, struct item item) {
  struct entry *entry = pool_new(&renames->pool, sizeof *entry);
  entry->item = item;
  add_link(renames, key, entry);
  struct item_list *list = item.holder ? &renames->sites : &renames->functions;
  list->items =
      memory_reserve(list->items, &list->capacity, list->count + 1, sizeof(struct item *));
  list->items[list->count++] = &entry->item;
  return entry;
}

static uint64_t file_of(const struct renames *renames, enum side side,
                        const struct record *record) {
  const char *path = path_after(renames->paths, side, record->file);
  return path ? tally_bytes_hash(0, path, strlen(path)) : 0;
}

/* Finds or adds what the mention names. One that is not the record's owner has no file, and stands
 * for the global function of its name, or else the first local one. */
static struct entry *function_of(struct renames *renames, enum side side,
                                 const struct record *record, const struct mention *mention) {
  const char *name = record->name + mention->start;
  size_t length = mention->end - mention->start;
  uint64_t named = tally_bytes_hash(mention->is_own_name, name, length);
  bool local = mention->is_owner && record->local;
  uint64_t key = tally_bytes_mix(named, local ? file_of(renames, side, record) : GLOBAL);
  struct entry *entry = find(renames, side, key);
  if (entry)
    return entry;
  struct entry *namesake = find(renames, side, tally_bytes_mix(named, ANY_FILE));
  if (namesake && !mention->is_owner)
    return namesake;
  name = pool_copy_text(&renames->pool, name, length);
  entry = add(renames, key,
              (struct item){.side = side,
                            .name = name,
                            .spelling = spelling_of(name),
                            .is_own_name = mention->is_own_name,
                            .is_key = mention->is_key,
                            .local = local});
  if (!namesake)
    add_link(renames, tally_bytes_mix(named, ANY_FILE), entry);
  return entry;
}

static struct entry *site_of(struct renames *renames, struct item *function,
                             const struct mention *mention) {
  uint64_t key = tally_bytes_mix(
      tally_bytes_mix(tally_bytes_mix(0, (uintptr_t)function), mention->series), mention->number);
  struct entry *entry = find(renames, function->side, key);
  return entry ? entry
               : add(renames, key,
                     (struct item){.side = function->side,
                                   .name = function->name,
                                   .holder = function,
                                   .series = mention->series,
                                   .number = mention->number});
}

/* Adds up over a timer's paths and an event's contexts. The rest of the name gives the weight, so
 * that the outcomes of a branch do not. */
static uint64_t weighted_mean(const struct profile *profile, const struct record *record,
                              const struct mention *mention) {
  enum { FRACTION = 1024 };
  size_t end = mention->number ? mention->number_end : mention->end;
  uint64_t weight =
      mention->is_key ? 1 : tally_bytes_hash(0, record->name + end, record->name_length - end) | 1;
  int128 mean = (int128)record->number.value * FRACTION / (profile->runs ? profile->runs : 1);
  return weight * (uint64_t)mean;
}

static void keep_greatest(uint32_t *hash, int64_t other) {
  if (other > *hash)
    *hash = (uint32_t)other;
}

/* Whether the record's numbers are those of what it mentions there. */
static bool is_counted(const struct mention *mention, const struct item *function) {
  return mention->is_owner || (mention->is_key && function->is_key);
}

static int64_t site_hash(const struct record *record, const struct mention *mention) {
  return mention->is_owner ? record->fingerprint >> TALLY_FUNCTION_HASH_BITS : 0;
}

static void note_function(struct renames *renames, enum side side, const struct profile *profile,
                          const struct record *record, const struct mention *mention) {
  struct item *function = &function_of(renames, side, record, mention)->item;
  if (mention->number)
    function->sites += tally_bytes_mix(tally_bytes_mix(mention->series, mention->number),
                                       (uint64_t)site_hash(record, mention));
  if (is_counted(mention, function))
    function->counts += weighted_mean(profile, record, mention);
  if (!mention->is_owner)
    return;
  if (renames->mentions.count == 1)
    renames->sole_functions[side][record->index] = function;
  keep_greatest(&function->hash, record->fingerprint & ((1 << TALLY_FUNCTION_HASH_BITS) - 1));
  if (!function->file && (record->local || !mention->is_subject))
    function->file = file_of(renames, side, record);
  if (!mention->is_subject && record->line && (!function->line || record->line < function->line))
    function->line = record->line;
}

/* Owners go first, so that other mentions can find them. */
static void collect_functions(struct renames *renames, enum side side,
                              const struct profile *profile) {
  renames->sole_functions[side] = memory_new(profile->record_count, sizeof(struct item *));
  for (int owners = 1; owners >= 0; owners--)
    for (size_t i = 0; i < profile->record_count; i++) {
      if (renames->sole_functions[side][i])
        continue;
      mentions_find(&renames->mentions, profile->records[i]);
      for (size_t j = 0; j < renames->mentions.count; j++)
        if (renames->mentions.items[j].is_owner == owners)
          note_function(renames, side, profile, profile->records[i], &renames->mentions.items[j]);
    }
}

/* An edit leaves most functions alone, and their sites need no matching. */
static bool has_other_sites(const struct item *function) {
  return function->partner && function->sites != function->partner->sites;
}

static void collect_sites(struct renames *renames, enum side side, const struct profile *profile) {
  for (size_t i = 0; i < profile->record_count; i++) {
    const struct record *record = profile->records[i];
    if (renames->sole_functions[side][i] && !has_other_sites(renames->sole_functions[side][i]))
      continue;
    mentions_find(&renames->mentions, record);
    for (size_t j = 0; j < renames->mentions.count; j++) {
      const struct mention *mention = &renames->mentions.items[j];
      struct item *function = &function_of(renames, side, record, mention)->item;
      if (!mention->number || !has_other_sites(function))
        continue;
      struct item *site = &site_of(renames, function, mention)->item;
      keep_greatest(&site->hash, site_hash(record, mention));
      if (is_counted(mention, function))
        site->counts += weighted_mean(profile, record, mention);
    }
  }
}

struct renames *renames_find(const struct profile *const profiles[SIDES],
                             const struct paths *paths) {
  struct renames *renames = memory_new(1, sizeof *renames);
  renames->paths = paths;
  for (int side = 0; side < SIDES; side++)
    collect_functions(renames, side, profiles[side]);
  if (renames->functions.count)
    match_functions(renames->functions.items, renames->functions.count);
  for (int side = 0; side < SIDES; side++)
    collect_sites(renames, side, profiles[side]);
  if (renames->sites.count)
    match_sites(renames->sites.items, renames->sites.count);
  return renames;
}

void renames_free(struct renames *renames) {
  if (!renames)
    return;
  for (int side = 0; side < SIDES; side++) {
    HASH_CLEAR(hh, renames->links[side]);
    free(renames->sole_functions[side]);
  }
  free(renames->functions.items);
  free(renames->sites.items);
  free(renames->mentions.items);
  pool_free(&renames->pool);
  free(renames);
}

/* Adds an old item's fate to the translation, and returns whether its name or number changes. */
static bool follow(struct translation *translation, struct entry *entry) {
  const struct item *old = &entry->item, *new = old->partner;
  translation->displaced |= old->displaced && !new;
  translation->uncertain |= old->uncertain;
  if (!new || item_keeps_name(old))
    return false;
  translation->rename = &entry->rename;
  entry->rename.is_site = old->holder;
  entry->rename.uncertain = old->uncertain;
  if (!old->holder) {
    entry->rename.names[BEFORE] = old->name;
    entry->rename.names[AFTER] = new->name;
  }
  return true;
}

/* A name that is copied with some of its stretches replaced. */
struct rewriting {
  const char *name;
  size_t copied;
  char *text;
  size_t length, capacity;
};

static void append(struct rewriting *rewriting, const char *text, size_t length) {
  rewriting->text =
      memory_reserve(rewriting->text, &rewriting->capacity, rewriting->length + length + 1, 1);
  memcpy(rewriting->text + rewriting->length, text, length);
  rewriting->text[rewriting->length += length] = '\0';
}

static void replace(struct rewriting *rewriting, size_t start, size_t end, const char *text) {
  append(rewriting, rewriting->name + rewriting->copied, start - rewriting->copied);
  append(rewriting, text, strlen(text));
  rewriting->copied = end;
}

struct translation renames_translate(struct renames *renames, const struct record *old) {
  struct translation translation = {0};
  const struct item *sole = renames->sole_functions[BEFORE][old->index];
  if (sole && item_keeps_name(sole) && !sole->uncertain && !has_other_sites(sole))
    return translation;
  struct rewriting rewriting = {.name = old->name};
  mentions_find(&renames->mentions, old);
  for (size_t i = 0; i < renames->mentions.count; i++) {
    const struct mention *mention = &renames->mentions.items[i];
    struct entry *function = function_of(renames, BEFORE, old, mention);
    if (follow(&translation, function))
      replace(&rewriting, mention->start, mention->end, function->item.partner->name);
    if (!mention->number || !has_other_sites(&function->item))
      continue;
    struct entry *site = site_of(renames, &function->item, mention);
    if (!follow(&translation, site))
      continue;
    replace(&rewriting, mention->end + 1, mention->number_end,
            integer_text(site->item.partner->number).text);
    if (!site->rename.names[BEFORE]) {
      site->rename.names[BEFORE] = pool_copy_text(&renames->pool, old->name, mention->number_end);
      site->rename.names[AFTER] = pool_copy_text(&renames->pool, rewriting.text, rewriting.length);
    }
  }
  if (rewriting.text)
    replace(&rewriting, old->name_length, old->name_length, "");
  translation.name = rewriting.text;
  return translation;
}

struct translation renames_translate_value(struct renames *renames, const char *value) {
  struct translation translation = {0};
  uint64_t named = tally_bytes_hash(false, value, strlen(value));
  struct entry *function = find(renames, BEFORE, tally_bytes_mix(named, ANY_FILE));
  if (function && follow(&translation, function))
    translation.name = memory_copy_text(function->item.partner->name);
  return translation;
}
