#include "gate/mentions.h"

#include "common/bytes.h"
#include "common/name.h"
#include "support/memory.h"

#include <string.h>

/* Stands at one component of a name. */
struct cursor {
  struct tally_name_walk walk;
  size_t start, end;
};

static void advance(struct cursor *at) {
  at->start = at->end + 1;
  at->end = tally_name_next_separator(&at->walk);
}

static bool has_part(const struct cursor *at) { return at->walk.name[at->end] == '/'; }

static bool is_word(const struct cursor *at, const char *word) {
  return at->end - at->start == strlen(word) &&
         memcmp(at->walk.name + at->start, word, strlen(word)) == 0;
}

static int point_at(const struct cursor *at) {
  for (int point = 0; point < TALLY_POINT_KINDS && has_part(at); point++)
    if (point != TALLY_POINT_MARK && is_word(at, tally_points[point].name))
      return point;
  return OWN_NAME;
}

/* Leaves the cursor just before what the point names. */
static int read_point(struct cursor *at, const struct record *record) {
  *at = (struct cursor){.walk = tally_name_walk(record->name, record->name_length)};
  at->end = tally_name_next_separator(&at->walk);
  bool is_timer = is_word(at, "time");
  if (!has_part(at) || !(is_timer || is_word(at, "event")))
    return point_at(at);
  struct cursor next = *at;
  advance(&next);
  if (point_at(&next) == OWN_NAME)
    return is_timer ? TALLY_POINT_ENTRY : OWN_NAME;
  *at = next;
  return point_at(at);
}

int name_point(const struct record *record) { return read_point(&(struct cursor){0}, record); }

static struct mention *add(struct mentions *mentions, size_t start, size_t end) {
  mentions->items = memory_reserve(mentions->items, &mentions->capacity, mentions->count + 1,
                                   sizeof *mentions->items);
  mentions->items[mentions->count] = (struct mention){.start = start, .end = end};
  return &mentions->items[mentions->count++];
}

static struct mention *add_next(struct mentions *mentions, struct cursor *at) {
  advance(at);
  return add(mentions, at->start, at->end);
}

static void read_number(struct mention *mention, struct cursor *at, uint64_t series) {
  if (!has_part(at))
    return;
  advance(at);
  int64_t number = 0;
  if (scan_int64(at->walk.name + at->start, &number) != at->end - at->start || number < 1 ||
      number > UINT32_MAX)
    return;
  mention->number = (uint32_t)number;
  mention->number_end = at->end;
  mention->series = series;
}

static void skip_parts(struct cursor *at) {
  while (has_part(at))
    advance(at);
}

/* Reads up to the name's first colon, and returns the series of its sites. Each callee has its own,
 * and so have the sites that were found after optimisation. */
static uint64_t read_stem(struct mentions *mentions, struct cursor *at,
                          const struct record *record) {
  int point = read_point(at, record);
  uint64_t series = 2 * (uint64_t)point + (strstr(record->name, ":late") != NULL);
  if (point == OWN_NAME) {
    skip_parts(at);
    add(mentions, 0, at->end)->is_own_name = true;
    return tally_bytes_hash(series, record->name, at->end);
  }
  if (point == TALLY_POINT_LINE || point == TALLY_POINT_OP) {
    skip_parts(at);
    return tally_bytes_hash(series, record->name + at->start, at->end - at->start);
  }
  struct mention *mention = add_next(mentions, at);
  mention->is_subject = tally_points[point].naming == TALLY_NAMED_BY_SUBJECT;
  if (mention->is_subject)
    series = tally_bytes_hash(series, record->name + at->start, at->end - at->start);
  if (tally_points[point].naming == TALLY_NAMED_BY_ORDINAL)
    read_number(mention, at, series);
  skip_parts(at);
  return series;
}

void mentions_find(struct mentions *mentions, const struct record *record) {
  struct cursor at;
  mentions->count = 0;
  uint64_t series = read_stem(mentions, &at, record);
  size_t owner = mentions->count ? 0 : SIZE_MAX;
  while (at.end < record->name_length) {
    advance(&at);
    bool by_site = is_word(&at, "by-site");
    if (has_part(&at) && (by_site || is_word(&at, "by-fn"))) {
      owner = mentions->count;
      struct mention *mention = add_next(mentions, &at);
      if (by_site)
        read_number(mention, &at, series);
    } else if (is_word(&at, "by-caller") || is_word(&at, "by-stack") || is_word(&at, "by-target") ||
               is_word(&at, "by-body")) {
      while (has_part(&at))
        add_next(mentions, &at)->is_key = true;
    }
    skip_parts(&at);
  }
  if (owner != SIZE_MAX)
    mentions->items[owner].is_owner = true;
}
