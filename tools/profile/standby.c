#include "profile/standby.h"

#include "common/name.h"
#include "profile/record.h"
#include "support/hash.h"

#include <stdlib.h>
#include <string.h>

struct standby_entry {
  struct standby standby; /* first, so that it is what was allocated */
  UT_hash_handle hh;
  char name[];
};

static struct standby *find(const struct standbys *standbys, const char *name, size_t length) {
  struct standby_entry *entry = NULL;
  HASH_FIND(hh, standbys->table, name, length, entry);
  return entry ? &entry->standby : NULL;
}

struct standby *standbys_find(const struct standbys *standbys, const char *name) {
  return find(standbys, name, strlen(name));
}

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

const struct standby *standby_of(const struct standbys *standbys, const char *name) {
  if (standbys->count == 0)
    return NULL;
  size_t length = strlen(name);
  const struct standby *found = find(standbys, name, length);
  struct tally_name_walk walk = tally_name_walk(name, length);
  for (size_t start = 0, end; !found && (end = tally_name_next_separator(&walk)) < length;
       start = end)
    if (starts_with(name + start, ":by-") || starts_with(name + end, ":left-out/"))
      found = find(standbys, name, end);
  return found;
}

double standby_share(const struct standby *standby) {
  double on = (double)standby->state.on_ns;
  return on > 0 ? on / (on + (double)standby->state.off_ns) : 0;
}

static struct standby *add_empty(struct standbys *standbys, const char *name) {
  size_t length = strlen(name);
  struct standby_entry *entry = memory_new(1, sizeof *entry + length + 1);
  entry->standby.name = memcpy(entry->name, name, length + 1);
  HASH_ADD_KEYPTR(hh, standbys->table, entry->name, length, entry);
  standbys->items = memory_reserve(standbys->items, &standbys->capacity, standbys->count + 1,
                                   sizeof(struct standby *));
  return standbys->items[standbys->count++] = &entry->standby;
}

void standbys_add(struct standbys *standbys, const struct standby *added) {
  struct standby *known = standbys_find(standbys, added->name);
  struct tally_standby_state *sum = &(known ? known : add_empty(standbys, added->name))->state;
  sum->on_ns = add_saturating(sum->on_ns, added->state.on_ns, &(bool){false});
  sum->off_ns = add_saturating(sum->off_ns, added->state.off_ns, &(bool){false});
  sum->is_on |= added->state.is_on;
  sum->bounds |= added->state.bounds;
}

static int64_t excess(int64_t a, int64_t b) { return a > b ? a - b : 0; }

void standbys_subtract(struct standbys *later, const struct standbys *earlier) {
  for (size_t i = 0; i < later->count; i++) {
    struct tally_standby_state *state = &later->items[i]->state;
    const struct standby *before = standbys_find(earlier, later->items[i]->name);
    if (!before)
      continue;
    state->on_ns = excess(state->on_ns, before->state.on_ns);
    state->off_ns = excess(state->off_ns, before->state.off_ns);
    /* A killed process may show less than was seen of it while it ran. */
    if (state->on_ns == 0 && state->bounds && (state->is_on || before->state.is_on))
      state->on_ns = 1;
  }
}

static int compare_standbys(const void *a, const void *b) {
  return strcmp((*(struct standby *const *)a)->name, (*(struct standby *const *)b)->name);
}

void standbys_sort(struct standbys *standbys) {
  if (standbys->count)
    qsort(standbys->items, standbys->count, sizeof(struct standby *), compare_standbys);
}

void standbys_free(struct standbys *standbys) {
  HASH_CLEAR(hh, standbys->table);
  for (size_t i = 0; i < standbys->count; i++)
    free(standbys->items[i]);
  free(standbys->items);
  *standbys = (struct standbys){0};
}
