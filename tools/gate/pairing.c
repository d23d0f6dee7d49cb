#include "gate/pairing.h"

#include "profile/record_map.h"

#include <stdlib.h>
#include <string.h>

/* The files that a name has been seen in. */
struct name_files {
  const char *first[SIDES];
  bool several;
};

struct pairing {
  struct profile local_names; /* a counter for each; its index is that of its `files` */
  struct name_files *files;
  struct remarks paths[SIDES]; /* an old path's number is 1 + the index of its new path, or 0 */
  struct profile identities;   /* a record for each pair, with the same index */
  struct pair *pairs;
};

static struct record_key name_key(const struct record *record) {
  return (struct record_key){.kind = KIND_COUNT, .name = record->name};
}

static struct name_files *files_of(struct pairing *pairing, const struct record *record) {
  if (pairing->local_names.record_count == 0)
    return NULL;
  struct record_key key = name_key(record);
  const struct record *known = profile_find(&pairing->local_names, &key);
  return known ? &pairing->files[known->index] : NULL;
}

static void find_shared_names(struct pairing *pairing,
                              const struct profile *const profiles[SIDES]) {
  static const char everywhere[] = "";
  for (int side = 0; side < SIDES; side++)
    for (size_t i = 0; i < profiles[side]->record_count; i++) {
      struct record_key key = name_key(profiles[side]->records[i]);
      if (profiles[side]->records[i]->local)
        profile_record(&pairing->local_names, &key);
    }
  pairing->files = memory_new(pairing->local_names.record_count, sizeof *pairing->files);
  for (int side = 0; side < SIDES; side++)
    for (size_t i = 0; i < profiles[side]->record_count; i++) {
      const struct record *record = profiles[side]->records[i];
      struct name_files *files = files_of(pairing, record);
      if (!files)
        continue;
      const char *file = record->local ? record->file : everywhere;
      files->several |= files->first[side] && files->first[side] != file;
      files->first[side] = file;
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

struct side_path {
  struct remark *path;
  size_t length, index;
  enum side side;
};

static size_t shared_tail(const struct side_path *a, const struct side_path *b) {
  size_t shared = 0;
  while (shared < a->length && shared < b->length &&
         a->path->text[a->length - 1 - shared] == b->path->text[b->length - 1 - shared])
    shared++;
  return shared;
}

/* The byte before a tail; a path is taken to start with `/`. */
static int before_tail(const struct side_path *entry, size_t tail) {
  return tail < entry->length ? (unsigned char)entry->path->text[entry->length - 1 - tail] : '/';
}

static int compare_from_end(const void *left, const void *right) {
  const struct side_path *a = left, *b = right;
  size_t shared = shared_tail(a, b);
  int order = before_tail(a, shared) - before_tail(b, shared);
  if (order == 0)
    order = (a->length > b->length) - (a->length < b->length);
  return order ? order : (int)a->side - (int)b->side;
}

static size_t shared_components(const struct side_path *a, const struct side_path *b) {
  size_t shared = shared_tail(a, b), count = 0;
  if (shared == a->length && shared == b->length)
    return SIZE_MAX;
  for (size_t tail = 1; tail <= shared; tail++)
    count += before_tail(a, tail) == '/' && before_tail(b, tail) == '/';
  return count;
}

/* Matches and removes neighbours that share so many components. Returns how many are left. */
static size_t match_neighbours(struct side_path *sorted, size_t count, size_t components) {
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    const struct side_path *a = kept ? &sorted[kept - 1] : NULL, *b = &sorted[i];
    if (!a || a->side == b->side || shared_components(a, b) < components) {
      sorted[kept++] = *b;
      continue;
    }
    (a->side == BEFORE ? a : b)->path->number = (int64_t)(a->side == BEFORE ? b : a)->index + 1;
    kept--;
  }
  return kept;
}

/* Sorting the paths from their ends makes neighbours of those that are most alike. Equal paths are
 * matched first, then those that share ever fewer components. */
static void match_paths(struct remarks paths[SIDES]) {
  enum { DEEPEST_TAIL = 32 };
  struct side_path *sorted = memory_new(paths[BEFORE].count + paths[AFTER].count, sizeof *sorted);
  size_t count = 0;
  for (int side = 0; side < SIDES; side++)
    for (size_t i = 0; i < paths[side].count; i++)
      sorted[count++] =
          (struct side_path){paths[side].items[i], strlen(paths[side].items[i]->text), i, side};
  qsort(sorted, count, sizeof *sorted, compare_from_end);
  count = match_neighbours(sorted, count, SIZE_MAX);
  for (size_t components = DEEPEST_TAIL; components > 0; components--)
    count = match_neighbours(sorted, count, components);
  free(sorted);
}

static const char *path_after(const struct pairing *pairing, enum side side, const char *path) {
  int64_t match = side == BEFORE ? remarks_find(&pairing->paths[BEFORE], path)->number : 0;
  return match ? pairing->paths[AFTER].items[match - 1]->text : path;
}

/* The name with its old path replaced by the new one, or NULL if it holds no old path. */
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
  struct record_map map = record_map_begin(&pairing->identities, profile);
  for (size_t i = 0; i < profile->record_count; i++) {
    const struct record *record = profile->records[i];
    struct record_key key = record_map_key(&map, record);
    bool name_is_shared = record->local && files_of(pairing, record)->several;
    char *renamed = name_after(pairing, side, record->name);
    key.local_file = name_is_shared ? path_after(pairing, side, record->file) : NULL;
    key.name = renamed ? renamed : key.name;
    struct pair *pair = &pairing->pairs[record_map_add_as(&map, record, &key)->index];
    pair->records[side] = record;
    pair->name_is_shared = name_is_shared;
    free(renamed);
  }
  record_map_end(&map);
}

struct pair *pair_records(const struct profile *const profiles[SIDES], size_t *count) {
  size_t most = profiles[BEFORE]->record_count + profiles[AFTER]->record_count;
  struct pairing pairing = {.pairs = memory_new(most, sizeof(struct pair))};
  find_shared_names(&pairing, profiles);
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
  free(pairing.files);
  return pairing.pairs;
}
