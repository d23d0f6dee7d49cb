#include "profile/name_parts.h"

#include "rules/vocabulary.h"

#include <string.h>

struct name_part name_parts(const char *name, size_t length) {
  return (struct name_part){.walk = tally_name_walk(name, length)};
}

bool name_part_is(const struct name_part *part, const char *word) {
  return (part->length == 0 || part->text[0] == word[0]) && strlen(word) == part->length &&
         memcmp(part->text, word, part->length) == 0;
}

/* NULL unless it is the word of a point. */
static const struct tally_point_info *point_of(const struct name_part *part) {
  for (size_t i = 0; part->may_be_point && i < TALLY_POINT_KINDS; i++)
    if (name_part_is(part, tally_points[i].name))
      return &tally_points[i];
  return NULL;
}

static enum name_role role_after_key(const struct name_part *key) {
  if (name_part_is(key, "by-fn") || name_part_is(key, "by-site"))
    return ROLE_HOLDER;
  if (name_part_is(key, "by-body") || name_part_is(key, "by-caller") ||
      name_part_is(key, "by-target"))
    return ROLE_FUNCTION;
  return name_part_is(key, "by-stack") ? ROLE_FRAME : ROLE_OTHER;
}

/* The role of a component that follows this one and a `/`. */
static enum name_role role_after(const struct name_part *part) {
  if (part->role == ROLE_FRAME)
    return ROLE_FRAME;
  if (part->separator == ':')
    return role_after_key(part);
  const struct tally_point_info *point = point_of(part);
  if (!point)
    return part->count == 1 && name_part_is(part, "time") ? ROLE_HOLDER : ROLE_OTHER;
  if (point->naming == TALLY_NAMED_BY_FUNCTION || point->naming == TALLY_NAMED_BY_ORDINAL)
    return ROLE_HOLDER;
  return point->naming == TALLY_NAMED_BY_SUBJECT ? ROLE_FUNCTION : ROLE_OTHER;
}

bool name_part_next(struct name_part *part) {
  const char *name = part->walk.name, *end = name + part->walk.length;
  const char *start = part->count ? part->text + part->length : name;
  if (part->count && start == end)
    return false;
  char separator = (char)(part->count ? *start++ : '\0');
  part->role = separator == '/' ? role_after(part) : ROLE_OTHER;
  part->in_contexts |= part->separator == ':' && name_part_is(part, "by-context");
  part->may_be_point =
      part->count == 0 || (part->count == 1 && separator == '/' &&
                           (name_part_is(part, "time") || name_part_is(part, "event")));
  part->count++;
  part->separator = separator;
  part->text = start;
  part->length = (size_t)(name + tally_name_next_separator(&part->walk) - start);
  /* time/call is a function's timer, and time/call/f is a call's. */
  if (part->role && start + part->length < end && start[part->length] == '/' && point_of(part))
    part->role = ROLE_OTHER;
  if (part->in_contexts && context_looks_like_cxx(start, part->length))
    part->role = ROLE_FUNCTION;
  return true;
}

static bool drop_suffix(const char *text, size_t *length, const char *suffix) {
  size_t size = strlen(suffix);
  if (*length < size || memcmp(text + *length - size, suffix, size) != 0)
    return false;
  *length -= size;
  return true;
}

/* Where the last list of parameters begins, if only qualifiers follow it; else `length`. */
static size_t parameters_of(const char *text, size_t length) {
  static const char *const qualifiers[] = {" &&", " &", " restrict", " volatile", " const"};
  size_t at = length;
  for (size_t i = 0; i < sizeof qualifiers / sizeof *qualifiers; i++)
    drop_suffix(text, &at, qualifiers[i]);
  if (!drop_suffix(text, &at, ")"))
    return length;
  for (size_t depth = 1; depth && at > 0; at--)
    depth += (text[at - 1] == ')') - (text[at - 1] == '(');
  return at == 0 || drop_suffix(text, &(size_t){at}, "operator") ? length : at;
}

struct tally_cxx_name cxx_name_of(const char *component, size_t length) {
  size_t margin = tally_name_is_wrapped(component, length);
  struct tally_cxx_name name = {.text = component + margin, .length = length - 2 * margin};
  name.parameters = parameters_of(name.text, name.length);
  return name;
}
