#include "gate/mentions.h"

#include "common/bytes.h"
#include "profile/name_parts.h"
#include "support/memory.h"

int name_point(const struct record *record) {
  struct name_part part = name_parts(record->name, record->name_length);
  name_part_next(&part);
  if ((name_part_is(&part, "time") || name_part_is(&part, "event")) &&
      part.text[part.length] == '/')
    name_part_next(&part);
  if (part.role)
    return TALLY_POINT_ENTRY;
  for (int point = 0; point < TALLY_POINT_KINDS && part.text[part.length] == '/'; point++)
    if (point != TALLY_POINT_MARK && name_part_is(&part, tally_points[point].name))
      return point;
  return OWN_NAME;
}

static void add(struct mentions *mentions, struct mention mention) {
  mentions->items = memory_reserve(mentions->items, &mentions->capacity, mentions->count + 1,
                                   sizeof *mentions->items);
  mentions->items[mentions->count++] = mention;
}

/* The length of the name up to its first colon. */
static size_t stem_length(const struct record *record) {
  if (!strchr(record->name, ':'))
    return record->name_length;
  struct tally_name_walk walk = tally_name_walk(record->name, record->name_length);
  size_t end = tally_name_next_separator(&walk);
  while (record->name[end] == '/')
    end = tally_name_next_separator(&walk);
  return end;
}

/* Each callee's sites are numbered apart, and so are those that were found after optimisation. */
static uint64_t series_of(const struct record *record, int point, size_t stem) {
  uint64_t series = 2 * (uint64_t)point + (strstr(record->name + stem, ":late") != NULL);
  bool is_numbered = point != OWN_NAME && tally_points[point].naming == TALLY_NAMED_BY_ORDINAL;
  return is_numbered ? series : tally_bytes_hash(series, record->name, stem);
}

/* 0 unless the part is a site's number. */
static uint32_t number_in(const struct name_part *part) {
  int64_t number = 0;
  bool is_number = part->separator == '/' && scan_int64(part->text, &number) == part->length;
  return is_number && number > 0 && number <= UINT32_MAX ? (uint32_t)number : 0;
}

void mentions_find(struct mentions *mentions, const struct record *record) {
  int point = name_point(record);
  size_t stem = stem_length(record), owner = 0;
  mentions->count = 0;
  if (point == OWN_NAME)
    add(mentions, (struct mention){.end = stem, .is_own_name = true});
  bool follows_holder = false;
  for (struct name_part part = name_parts(record->name, record->name_length); name_part_next(&part);
       follows_holder = part.role == ROLE_HOLDER) {
    size_t start = (size_t)(part.text - record->name), end = start + part.length;
    if (follows_holder && !part.role && number_in(&part)) {
      struct mention *holder = &mentions->items[mentions->count - 1];
      holder->number = number_in(&part);
      holder->number_end = end;
      holder->series = series_of(record, point, stem);
    }
    if (!part.role || (point == TALLY_POINT_OP && start < stem))
      continue;
    bool is_holder = part.role == ROLE_HOLDER;
    owner = is_holder ? mentions->count : owner;
    add(mentions, (struct mention){.start = start,
                                   .end = end,
                                   .is_subject = !is_holder && start < stem,
                                   .is_key = !is_holder && start > stem});
  }
  if (mentions->count && !mentions->items[owner].is_key)
    mentions->items[owner].is_owner = true;
}
