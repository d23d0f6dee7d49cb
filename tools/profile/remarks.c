#include "profile/remarks.h"

#include "support/hash.h"

#include <stdlib.h>
#include <string.h>

struct remark_entry {
  struct remark remark; /* first, so that it is what was allocated */
  UT_hash_handle hh;
  char text[];
};

struct remark *remarks_find(const struct remarks *remarks, const char *text) {
  struct remark_entry *entry = NULL;
  HASH_FIND_STR(remarks->table, text, entry);
  return entry ? &entry->remark : NULL;
}

struct remark *remarks_add(struct remarks *remarks, const char *text) {
  struct remark *known = remarks_find(remarks, text);
  if (known)
    return known;
  size_t length = strlen(text);
  struct remark_entry *entry = memory_new(1, sizeof *entry + length + 1);
  entry->remark.text = memcpy(entry->text, text, length + 1);
  HASH_ADD_KEYPTR(hh, remarks->table, entry->text, length, entry);
  remarks->items = memory_reserve(remarks->items, &remarks->capacity, remarks->count + 1,
                                  sizeof(struct remark *));
  return remarks->items[remarks->count++] = &entry->remark;
}

static int compare_remarks(const void *a, const void *b) {
  return strcmp((*(struct remark *const *)a)->text, (*(struct remark *const *)b)->text);
}

void remarks_sort(struct remarks *remarks) {
  if (remarks->count)
    qsort(remarks->items, remarks->count, sizeof(struct remark *), compare_remarks);
}

void remarks_free(struct remarks *remarks) {
  HASH_CLEAR(hh, remarks->table);
  for (size_t i = 0; i < remarks->count; i++)
    free(remarks->items[i]);
  free(remarks->items);
  *remarks = (struct remarks){0};
}
