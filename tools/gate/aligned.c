#include "gate/aligned.h"

#include "profile/record_map.h"

#include <stdlib.h>

static struct record *add_new(struct record_map *map, const struct record *record) {
  struct record *copy = record_map_add(map, record);
  profile_locate(map->into, copy, record->file, record->line);
  copy->filled = true;
  return copy;
}

/* After a renumbering, a new record may bear the name of one that has gone. The old one gets no
 * line, as the page has only the new source. */
static struct record *add_gone(struct record_map *map, const struct record *record) {
  struct record_key key = record_map_key(map, record);
  const struct record *namesake = profile_find(map->into, &key);
  char *name = memory_format(namesake && namesake->filled ? "%s (old)" : "%s", record->name);
  key.name = name;
  struct record *copy = record_map_add_as(map, record, &key);
  free(name);
  return copy;
}

/* Gives each paired record of a side a copy, as yet without values. A timer whose parent is in no
 * pair hangs beneath the nearest ancestor that is. */
static void add_keys(struct aligned *aligned, const struct profile *original, enum side side,
                     const struct pair *const *pair_of) {
  struct record_map map = record_map_begin(&aligned->profiles[AFTER], original);
  struct record **copies = memory_new(original->record_count, sizeof(struct record *));
  for (size_t i = 0; i < original->record_count; i++) {
    const struct record *record = original->records[i];
    if (!pair_of[i]) {
      map.timers[i] = record_map_key(&map, record).parent;
    } else if (side == AFTER) {
      copies[i] = add_new(&map, record);
    } else {
      const struct record *successor = pair_of[i]->records[AFTER];
      copies[i] = successor ? aligned->copies[AFTER][successor->index] : add_gone(&map, record);
      map.timers[i] = copies[i];
    }
  }
  record_map_end(&map);
  aligned->copies[side] = copies;
}

static void copy_keys(struct profile *into, const struct profile *from) {
  struct record_map map = record_map_begin(into, from);
  for (size_t i = 0; i < from->record_count; i++) {
    struct record *record = from->records[i];
    profile_locate(into, record_map_add(&map, record), record->file, record->line);
    record->filled = false;
  }
  record_map_end(&map);
}

static void add_values(struct aligned *aligned, const struct profile *original, enum side side) {
  struct profile *into = &aligned->profiles[side], *other = &aligned->profiles[!side];
  profile_merge_meta(into, original);
  into->window = original->window;
  for (size_t i = 0; i < original->record_count; i++) {
    const struct record *record = original->records[i], *copy = aligned->copies[side][i];
    if (!copy)
      continue;
    /* It cannot fail, as only timers ever share a copy. */
    record_add(into->records[copy->index], record, NULL);
    other->records[copy->index]->nanoseconds |= record->nanoseconds;
  }
}

struct aligned aligned_build(const struct profile *const originals[SIDES], const struct pair *pairs,
                             size_t pair_count) {
  struct aligned aligned = {0};
  for (int side = AFTER; side >= BEFORE; side--) {
    const struct pair **pair_of = memory_new(originals[side]->record_count, sizeof(struct pair *));
    for (const struct pair *pair = pairs; pair < pairs + pair_count; pair++)
      if (pair->records[side])
        pair_of[pair->records[side]->index] = pair;
    add_keys(&aligned, originals[side], side, pair_of);
    free(pair_of);
  }
  profile_sort(&aligned.profiles[AFTER]);
  copy_keys(&aligned.profiles[BEFORE], &aligned.profiles[AFTER]);
  for (int side = 0; side < SIDES; side++)
    add_values(&aligned, originals[side], side);
  return aligned;
}

void aligned_free(struct aligned *aligned) {
  for (int side = 0; side < SIDES; side++) {
    profile_free(&aligned->profiles[side]);
    free(aligned->copies[side]);
  }
}
