#include "gate/limits.h"

#include "common/pattern_heap.h"
#include "support/number.h"
#include "support/text.h"

static const char blanks[] = " \t";

/* Cuts the next word from the line. `*word` is NULL at the end of the line or at a comment. As in
 * rules, double quotes hold a word with spaces together, and `\"` is a quote inside them. */
static bool next_word(char **rest, char **word, struct failure *failure) {
  char *at = *rest + strspn(*rest, blanks);
  *word = *at && *at != '#' ? at : NULL;
  if (*at != '"') {
    char *end = at + strcspn(at, blanks);
    *rest = end + (*end != '\0');
    *end = '\0';
    return true;
  }
  char *out = at;
  for (at++; *at != '"'; *out++ = *at++) {
    if (!*at)
      return fail(failure, "a quote is never closed");
    if (*at == '\\' && at[1] == '"')
      at++;
    else if (*at == '\\' && at[1])
      *out++ = *at++;
  }
  *out = '\0';
  *rest = at + 1;
  return true;
}

static bool parse_field(struct limit *limit, const char *name, struct failure *failure) {
  static const char *const fields[] = {"value", "count",    "sum",    "max",
                                       "calls", "total_ns", "self_ns"};
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
    if (strcmp(name, fields[i]) == 0)
      limit->field = fields[i];
  return limit->field ||
         fail(failure,
              "the field '%.60s' is none of value, count, sum, max, calls, total_ns and self_ns",
              name);
}

static bool parse_option(struct limit *limit, const char *word, struct failure *failure) {
  if (strcmp(word, "total") == 0)
    return limit->total = true;
  if (strcmp(word, "allow-missing") == 0)
    return limit->allow_missing = true;
  if (starts_with(word, "field="))
    return limit->field ? fail(failure, "a line takes one field")
                        : parse_field(limit, strchr(word, '=') + 1, failure);
  if (!starts_with(word, "min-count="))
    return fail(failure, "expected total, allow-missing, min-count=N or field=NAME, not '%.60s'",
                word);
  const char *count = strchr(word, '=') + 1;
  return (parse_int64(count, &limit->min_count) && limit->min_count >= 0) ||
         fail(failure, "min-count takes a whole number, not '%.60s'", count);
}

static bool parse_pattern(struct limit *limit, struct failure *failure) {
  struct tally_pattern_error error;
  limit->pattern = tally_pattern_compile(limit->text, &error);
  return limit->pattern || fail(failure, "bad pattern '%.200s': %s", limit->text, error.cause);
}

static bool parse_line(struct limits *limits, char *rest, const struct lines *lines,
                       struct failure *failure) {
  if (lines->holds_nul)
    return fail(failure, "the line holds a NUL byte; save the file as UTF-8");
  if (strchr(rest, '\r'))
    return fail(failure, "the line holds a carriage return; end lines with LF or CRLF");
  char *word = NULL;
  if (!next_word(&rest, &word, failure))
    return false;
  if (!word)
    return true;
  if (limits->count == MOST_LIMITS)
    return fail(failure, "a file may hold at most %d limits", MOST_LIMITS);
  limits->items =
      memory_reserve(limits->items, &limits->capacity, limits->count + 1, sizeof *limits->items);
  struct limit *limit = &limits->items[limits->count++];
  *limit = (struct limit){.text = pool_copy_text(&limits->pool, word, strlen(word)),
                          .line = lines->number,
                          .min_count = -1};
  if (!next_word(&rest, &word, failure))
    return false;
  if (!word)
    return fail(failure, "expected a limit such as 5%%, or off, after '%.200s'", limit->text);
  limit->off = strcmp(word, "off") == 0;
  if (!limit->off && !parse_percentage(word, &limit->threshold))
    return fail(failure,
                "expected a limit such as 5%%, or off, not '%.60s'; a pattern with a space needs "
                "double quotes",
                word);
  while (next_word(&rest, &word, failure)) {
    if (!word)
      return parse_pattern(limit, failure);
    if (!parse_option(limit, word, failure))
      break;
  }
  return false;
}

bool limits_read(struct limits *limits, struct lines *lines, struct failure *failure) {
  limits->path = lines->path;
  for (char *line; (line = lines_next(lines));)
    if (!parse_line(limits, line, lines, failure))
      return fail_at(failure, lines->path, lines->number);
  if (!lines_ended(lines, failure))
    return fail_at(failure, lines->path, lines->number);
  return limits->count || fail(failure, "%s: the file holds no limit", lines->path);
}

void limits_free(struct limits *limits) {
  for (size_t i = 0; i < limits->count; i++)
    tally_pattern_free(limits->items[i].pattern);
  free(limits->items);
  pool_free(&limits->pool);
}
