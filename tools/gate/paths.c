#include "gate/paths.h"

#include <stdlib.h>
#include <string.h>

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
    if (record->file && record->file != last)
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

struct paths paths_match(const struct profile *const profiles[SIDES]) {
  struct paths paths = {0};
  for (int side = 0; side < SIDES; side++)
    collect_paths(&paths.sides[side], profiles[side]);
  match_paths(paths.sides);
  return paths;
}

void paths_free(struct paths *paths) {
  for (int side = 0; side < SIDES; side++)
    remarks_free(&paths->sides[side]);
}

const char *paths_partner(const struct paths *paths, const char *old_path) {
  int64_t match = remarks_find(&paths->sides[BEFORE], old_path)->number;
  return match ? paths->sides[AFTER].items[match - 1]->text : NULL;
}

const char *path_after(const struct paths *paths, enum side side, const char *path) {
  const char *partner = path && side == BEFORE ? paths_partner(paths, path) : NULL;
  return partner ? partner : path;
}

char *paths_rename(const struct paths *paths, const char *old_name) {
  char *path = path_in_name(old_name);
  if (!path)
    return NULL;
  char *renamed = memory_format("%s%s%s", line_prefix, path_after(paths, BEFORE, path),
                                old_name + strlen(line_prefix) + strlen(path));
  free(path);
  return renamed;
}
