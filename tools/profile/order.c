/* The one order of a profile's contents, which makes equal profiles write equal bytes. */
#include "profile/name_order.h"
#include "profile/name_sort.h"
#include "profile/profile.h"
#include "profile/record_index.h"

#include <stdlib.h>
#include <string.h>

static int compare_numbers(int64_t a, int64_t b) { return (a > b) - (a < b); }

static int compare_texts(const char *a, const char *b) {
  return name_compare(a, strlen(a), b, strlen(b));
}

/* Records of the same name and kind. Timers need no more, as only siblings' order matters. */
static int compare_namesakes(const struct record *a, const struct record *b) {
  if (a->local != b->local)
    return a->local - b->local;
  if (a->local && a->file != b->file)
    return strcmp(a->file, b->file);
  if (a->kind != KIND_EVENT)
    return 0;
  const struct context *first = a->event->context, *second = b->event->context;
  return compare_numbers(first ? first->index + 1 : 0, second ? second->index + 1 : 0);
}

static int compare_records(const void *left, const void *right) {
  const struct record *a = *(struct record *const *)left, *b = *(struct record *const *)right;
  int order = (a->kind == KIND_TIMER) - (b->kind == KIND_TIMER);
  if (order == 0)
    order = name_compare(a->name, a->name_length, b->name, b->name_length);
  if (order == 0)
    order = a->kind - b->kind;
  return order ? order : compare_namesakes(a, b);
}

static int compare_contexts(const void *left, const void *right) {
  const struct context *a = *(struct context *const *)left, *b = *(struct context *const *)right;
  int order = compare_texts(a->key, b->key);
  return order ? order : compare_texts(a->value, b->value);
}

/* Members of a forest are numbered from 1; 0 stands for none, and is the parent of the roots. */
struct link {
  uint32_t parent, first_child, next_sibling;
  uint32_t rank;
};

/* Given each member's parent, ranks them from 0 so that each is followed by its descendants.
 * Siblings keep their order. */
static void rank_depth_first(struct link *links, uint32_t count) {
  for (uint32_t member = count; member > 0; member--) {
    struct link *parent = &links[links[member].parent];
    links[member].next_sibling = parent->first_child;
    parent->first_child = member;
  }
  uint32_t member = links[0].first_child;
  for (uint32_t rank = 0; member; rank++) {
    links[member].rank = rank;
    uint32_t next = links[member].first_child;
    for (; !next && member; member = links[member].parent)
      next = links[member].next_sibling;
    member = next;
  }
}

static void sort_contexts(struct context **contexts, uint32_t count) {
  qsort(contexts, count, sizeof(struct context *), compare_contexts);
  for (uint32_t i = 0; i < count; i++)
    contexts[i]->index = i;
  struct link *links = memory_new((size_t)count + 1, sizeof *links);
  for (uint32_t i = 0; i < count; i++)
    links[i + 1].parent = contexts[i]->parent ? contexts[i]->parent->index + 1 : 0;
  rank_depth_first(links, count);
  for (uint32_t i = 0; i < count; i++)
    contexts[i]->index = links[i + 1].rank;
  free(links);
  for (uint32_t i = 0; i < count; i++)
    while (contexts[i]->index != i) {
      struct context *moved = contexts[i];
      contexts[i] = contexts[moved->index];
      contexts[moved->index] = moved;
    }
}

/* The timers are in order of name, and their indexes say so. */
static void arrange_timers(struct profile *profile) {
  uint32_t first = (uint32_t)profile_first_timer(profile);
  uint32_t count = (uint32_t)profile->record_count - first;
  struct record **by_name = memory_new(count, sizeof(struct record *));
  struct link *links = memory_new((size_t)count + 1, sizeof *links);
  for (uint32_t i = 0; i < count; i++) {
    by_name[i] = profile->records[first + i];
    const struct record *parent = by_name[i]->timer->parent;
    links[i + 1].parent = parent ? parent->index - first + 1 : 0;
  }
  rank_depth_first(links, count);
  for (uint32_t i = 0; i < count; i++) {
    by_name[i]->index = first + links[i + 1].rank;
    profile->records[by_name[i]->index] = by_name[i];
  }
  free(links);
  free(by_name);
}

static bool is_ordered(struct record **records, size_t count) {
  for (size_t i = 1; i < count; i++) {
    records_prefetch(records, i, count);
    if (compare_records(&records[i - 1], &records[i]) > 0)
      return false;
  }
  return true;
}

/* A merged dump is in order already, but for its timers. */
static void sort_records(struct record **records, size_t count) {
  if (is_ordered(records, count))
    return;
  name_sort(records, count, compare_records);
  if (!is_ordered(records, count))
    qsort(records, count, sizeof(struct record *), compare_records);
}

void profile_sort(struct profile *profile) {
  remarks_sort(&profile->rules);
  standbys_sort(&profile->standbys);
  remarks_sort(&profile->notes);
  if (profile->sorted)
    return;
  record_index_drop(profile);
  if (profile->context_count)
    sort_contexts(profile->contexts, (uint32_t)profile->context_count);
  sort_records(profile->records, profile->record_count);
  for (uint32_t i = 0; i < profile->record_count; i++)
    profile->records[i]->index = i;
  arrange_timers(profile);
  profile->sorted = true;
}

size_t profile_first_timer(const struct profile *profile) {
  size_t first = profile->record_count;
  while (first > 0 && profile->records[first - 1]->kind == KIND_TIMER)
    first--;
  return first;
}
