#include "io/site_owners.h"

#include "support/hash.h"

#include <string.h>

enum { ALL_OWNERS = -1 };

struct site_owner {
  char key[2 * sizeof(int64_t)]; /* the record's address and the owner */
  int64_t sites;
  UT_hash_handle hh;
};

static int64_t *sites_of(struct dump_parser *parser, const struct record *record, int64_t owner) {
  struct site_owner *entry = NULL;
  char key[sizeof entry->key];
  memcpy(key, (int64_t[]){(intptr_t)record, owner}, sizeof key);
  HASH_FIND(hh, parser->owners, key, sizeof key, entry);
  if (!entry) {
    entry = pool_new(&parser->pool, sizeof *entry);
    memcpy(entry->key, key, sizeof key);
    HASH_ADD(hh, parser->owners, key, sizeof key, entry);
  }
  return &entry->sites;
}

void site_owners_add(struct dump_parser *parser, struct record *record, char *list) {
  struct columns *columns = &parser->columns;
  int64_t *total = sites_of(parser, record, ALL_OWNERS);
  while (list && !columns->failed) {
    char *number = strsep(&list, ",");
    int64_t owner = (int64_t)columns_parse(columns, "owner", strsep(&number, ":"), 0, INT64_MAX, 0);
    int64_t sites =
        (int64_t)columns_parse(columns, "owner's sites", number ? number : "", 0, UINT32_MAX, 0);
    int64_t *known = sites_of(parser, record, owner);
    if (sites > *known) {
      *total += sites - *known;
      *known = sites;
    }
  }
  if (*total > record->sites)
    record->sites = *total;
  if (*total > 1 && !record->local) {
    record->file = NULL;
    record->line = 0;
  }
}

void site_owners_clear(struct dump_parser *parser) { HASH_CLEAR(hh, parser->owners); }
