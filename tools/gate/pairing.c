#include "gate/pairing.h"

#include "profile/counterpart.h"

#include <stdlib.h>
#include <string.h>

/* The files that a name has been seen in. */
struct homes {
  const char *first[SIDES];
  bool several;
};

struct pairing {
  struct profile local_names; /* a counter for each; its index is that of its `homes` */
  struct homes *homes;
  struct remarks paths[SIDES]; /* each before has the index plus 1 of its match after, or 0 */
  struct profile identities;   /* a record for each pair, with the same index */
  struct pair *pairs;
};

static struct record_key name_key(const struct record *record) {
  return (struct record_key){.kind = KIND_COUNT, .name = record->name};
}

static struct homes *homes_of(struct pairing *pairing, const struct record *record) {
  if (pairing->local_names.record_count == 0)
    return NULL;
  struct record_key key = name_key(record);
  const struct record *known = profile_find(&pairing->local_names, &key);
  return known ? &pairing->homes[known->index] : NULL;
}

static void find_namesakes(struct pairing *pairing, const struct profile *const profiles[SIDES]) {
  static const char everywhere[] = "";
  for (int side = 0; side < SIDES; side++)
    for (size_t i = 0; i < profiles[side]->record_count; i++) {
      struct record_key key = name_key(profiles[side]->records[i]);
      if (profiles[side]->records[i]->local)
        profile_record(&pairing->local_names, &key);
    }
  pairing->homes = memory_new(pairing->local_names.record_count, sizeof *pairing->homes);
  for (int side = 0; side < SIDES; side++)
    for (size_t i = 0; i < profiles[side]->record_count; i++) {
      const struct record *record = profiles[side]->records[i];
      struct homes *homes = homes_of(pairing, record);
      if (!homes)
        continue;
      const char *home = record->local ? record->file : everywhere;
      homes->several |= homes->first[side] && homes->first[side] != home;
      homes->first[side] = home;
    }
}

/* The names of `line:` points hold a path: line/(PATH)/N. Returns a copy of it, or NULL. */
static const char line_prefix[] = "line/(";

static char *path_in_name(const char *name) {
  const char *end = strncmp(name, line_prefix, strlen(line_prefix)) ? NULL : strstr(name, ")/");
  if (!end)
    return NULL;
  const char *path = name + strlen(line_prefix);
  return memory_format("%.*s", (int)(end - path), path);
}

static void collect_paths(struct remarks *paths, const struct profile *profile) {
  const char *last = NULL;
  for (size_t i = 0; i < profile->record_count; i++) {
    const struct record *record = profile->records[i];
    if (record->local && record->file != last)
      remarks_add(paths, last = record->file);
    char *path = path_in_name(record->name);
    if (path)
      remarks_add(paths, path);
    free(path);
  }
}

struct ending {
  struct remark *path;
  size_t length, index;
  enum side side;
};

static size_t shared_tail(const struct ending *a, const struct ending *b) {
  size_t shared = 0;
  while (shared < a->length && shared < b->length &&
         a->path->text[a->length - 1 - shared] == b->path->text[b->length - 1 - shared])
    shared++;
  return shared;
}

/* The byte before a tail; a path is taken to start with `/`. */
static int before_tail(const struct ending *ending, size_t tail) {
  return tail < ending->length ? (unsigned char)ending->path->text[ending->length - 1 - tail] : '/';
}

static int compare_endings(const void *left, const void *right) {
  const struct ending *a = left, *b = right;
  size_t shared = shared_tail(a, b);
  int order = before_tail(a, shared) - before_tail(b, shared);
  if (order == 0)
    order = (a->length > b->length) - (a->length < b->length);
  return order ? order : (int)a->side - (int)b->side;
}

static size_t shared_components(const struct ending *a, const struct ending *b) {
  size_t shared = shared_tail(a, b), count = 0;
  if (shared == a->length && shared == b->length)
    return SIZE_MAX;
  for (size_t tail = 1; tail <= shared; tail++)
    count += before_tail(a, tail) == '/' && before_tail(b, tail) == '/';
  return count;
}

/* Matches and removes neighbours that share so many components. Returns how many are left. */
static size_t match_neighbours(struct ending *endings, size_t count, size_t components) {
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    const struct ending *a = kept ? &endings[kept - 1] : NULL, *b = &endings[i];
    if (!a || a->side == b->side || shared_components(a, b) < components) {
      endings[kept++] = *b;
      continue;
    }
    (a->side == BEFORE ? a : b)->path->number = (int64_t)(a->side == BEFORE ? b : a)->index + 1;
    kept--;
  }
  return kept;
}

/* Sorted from their ends, the paths that are most alike are neighbours. The best match first. */
static void match_paths(struct remarks paths[SIDES]) {
  enum { DEEPEST_TAIL = 32 };
  struct ending *endings = memory_new(paths[BEFORE].count + paths[AFTER].count, sizeof *endings);
  size_t count = 0;
  for (int side = 0; side < SIDES; side++)
    for (size_t i = 0; i < paths[side].count; i++)
      endings[count++] =
          (struct ending){paths[side].items[i], strlen(paths[side].items[i]->text), i, side};
  qsort(endings, count, sizeof *endings, compare_endings);
  count = match_neighbours(endings, count, SIZE_MAX);
  for (size_t components = DEEPEST_TAIL; components > 0; components--)
    count = match_neighbours(endings, count, components);
  free(endings);
}

static const char *path_after(const struct pairing *pairing, enum side side, const char *path) {
  int64_t match = side == BEFORE ? remarks_find(&pairing->paths[BEFORE], path)->number : 0;
  return match ? pairing->paths[AFTER].items[match - 1]->text : path;
}

/* NULL if it has not changed. */
static char *name_after(const struct pairing *pairing, enum side side, const char *name) {
  char *path = side == BEFORE ? path_in_name(name) : NULL;
  if (!path)
    return NULL;
  char *renamed = memory_format("%s%s%s", line_prefix, path_after(pairing, side, path),
                                name + strlen(line_prefix) + strlen(path));
  free(path);
  return renamed;
}

static void add_side(struct pairing *pairing, enum side side, const struct profile *profile) {
  struct counterparts counterparts = counterparts_begin(&pairing->identities, profile);
  for (size_t i = 0; i < profile->record_count; i++) {
    const struct record *record = profile->records[i];
    struct record_key key = counterpart_key(&counterparts, record);
    bool has_namesakes = record->local && homes_of(pairing, record)->several;
    char *renamed = name_after(pairing, side, record->name);
    key.local_file = has_namesakes ? path_after(pairing, side, record->file) : NULL;
    key.name = renamed ? renamed : key.name;
    struct pair *pair = &pairing->pairs[counterpart_at(&counterparts, record, &key)->index];
    pair->records[side] = record;
    pair->has_namesakes = has_namesakes;
    free(renamed);
  }
  counterparts_end(&counterparts);
}

struct pair *pair_records(const struct profile *const profiles[SIDES], size_t *count) {
  size_t most = profiles[BEFORE]->record_count + profiles[AFTER]->record_count;
  struct pairing pairing = {.pairs = memory_new(most, sizeof(struct pair))};
  find_namesakes(&pairing, profiles);
  for (int side = 0; side < SIDES; side++)
    collect_paths(&pairing.paths[side], profiles[side]);
  match_paths(pairing.paths);
  for (int side = 0; side < SIDES; side++)
    add_side(&pairing, side, profiles[side]);
  *count = pairing.identities.record_count;

  for (int side = 0; side < SIDES; side++)
    remarks_free(&pairing.paths[side]);
  profile_free(&pairing.identities);
  profile_free(&pairing.local_names);
  free(pairing.homes);
  return pairing.pairs;
}
