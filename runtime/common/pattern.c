/* Splits a pattern's text into alternatives. */
#include "common/bytes.h"
#include "common/pattern_parts.h"

/* The length of a C++ operator's symbol at `i`, which is then no bracket and no comma; else 0. */
static size_t operator_length(const char *text, size_t i) {
  static const char word[] = "operator";
  if (text[i] == '-' && text[i + 1] == '>')
    return 2;
  if (i < sizeof word - 1 || !tally_bytes_after(text + i - (sizeof word - 1), word))
    return 0;
  if (text[i] == ',')
    return tally_bytes_find_char("(<,", text[i + 1]) != NULL; /* or the end */
  if (tally_bytes_after(text + i, "<=>"))
    return 3;
  if (text[i] == '<' || text[i] == '>')
    return text[i + 1] == text[i] ? 2 : 1;
  return 0;
}

/* Puts the offsets of the commas outside brackets into `stack`, and returns how many there are.
 * Opening brackets wait among the commas until they are closed; an unclosed one hides nothing. */
static size_t find_commas(const char *text, size_t length, uint32_t *stack) {
  static const char openers[] = "(<{", closers[] = ")>}";
  size_t height = 0, open[3] = {0};
  bool classes_close = true;
  for (size_t i = 0; i < length; i++) {
    size_t skip = text[i] == '\\' ? 2 : operator_length(text, i);
    if (text[i] == '[' && classes_close) {
      skip = tally_glob_class_length(text + i, length - i);
      classes_close = skip > 0;
    }
    const char *opener = tally_bytes_find_char(openers, text[i]),
               *closer = tally_bytes_find_char(closers, text[i]);
    if (skip > 0) {
      i += skip - 1;
    } else if (opener || text[i] == ',') {
      stack[height++] = (uint32_t)i;
      if (opener)
        open[opener - openers]++;
    } else if (closer && open[closer - closers] > 0) {
      while (height > 0 && opener != openers + (closer - closers))
        if ((opener = tally_bytes_find_char(openers, text[stack[--height]])))
          open[opener - openers]--;
    }
  }
  size_t count = 0;
  for (size_t i = 0; i < height; i++)
    if (text[stack[i]] == ',')
      stack[count++] = stack[i];
  return count;
}

/* Returns NULL, or the flaw at `*offset` that leaves the alternative plain. */
static const char *choose_syntax(struct tally_alternative *alternative, size_t *offset) {
  *offset = 0;
  if (alternative->length == 0)
    return "an alternative is empty";
  for (const char *special = "*?[\\"; *special; special++) {
    if (tally_bytes_contain(alternative->glob, alternative->length, *special)) {
      const char *flaw = tally_glob_check(alternative->glob, alternative->length, offset);
      if (!flaw)
        alternative->syntax = TALLY_SYNTAX_GLOB;
      return flaw;
    }
  }
  return NULL;
}

static bool looks_printed(const struct tally_alternative *alternative) {
  const char *text = alternative->text;
  for (size_t i = 0; alternative->length <= TALLY_MAX_GLOB && i + 1 < alternative->length; i++)
    if (text[i] != alternative->glob[i] ||
        (text[i] == '\\' && tally_bytes_find_char("tnrx", text[i + 1])))
      return true;
  return false;
}

static bool add_alternative(struct tally_pattern *pattern, size_t start, size_t end,
                            struct tally_pattern_error *error) {
  struct tally_alternative *alternative = &pattern->alternatives[pattern->count++];
  alternative->negated = pattern->text[start] == '!';
  start += alternative->negated;
  if (tally_bytes_after(pattern->text + start, "re:")) {
    alternative->syntax = TALLY_SYNTAX_REGEX;
    start += 3;
    end = pattern->length;
  }
  alternative->text = pattern->text + start;
  alternative->glob = pattern->glob + start;
  alternative->length = end - start;
  if (alternative->syntax == TALLY_SYNTAX_REGEX) {
    error->cause = tally_regex_compile(&pattern->regex, alternative->text, &error->offset);
    error->offset += start;
    pattern->has_regex = !error->cause;
    return pattern->has_regex;
  }
  alternative->printed = looks_printed(alternative);
  size_t offset;
  const char *flaw = choose_syntax(alternative, &offset);
  if (flaw && !pattern->flaw.cause)
    pattern->flaw = (struct tally_pattern_error){start + offset, flaw};
  return true;
}

/* A pattern is followed in memory by its alternatives, the stack of find_commas, and two copies of
 * its text. These are the most of each that the text can need. */
struct room {
  size_t alternatives, stack, length;
};

static struct room room_for(const char *text) {
  struct room room = {1, 1, 0};
  for (; *text; text++, room.length++) {
    room.alternatives += *text == ',';
    room.stack += tally_bytes_find_char(",(<{", *text) != NULL;
  }
  return room;
}

size_t tally_pattern_size(const char *text) {
  struct room room = room_for(text);
  return sizeof(struct tally_pattern) + room.alternatives * sizeof(struct tally_alternative) +
         room.stack * sizeof(uint32_t) + 2 * (room.length + 1);
}

struct tally_pattern *tally_pattern_compile_in(void *memory, const char *text,
                                               struct tally_pattern_error *error) {
  struct room room = room_for(text);
  if (room.length == 0 || room.length > TALLY_MAX_PATTERN) {
    error->offset = 0;
    error->cause = room.length ? "the pattern is longer than 16 MiB" : "the pattern is empty";
    return NULL;
  }
  struct tally_pattern *pattern = memory;
  uint32_t *ends = (uint32_t *)(pattern->alternatives + room.alternatives);
  pattern->length = room.length;
  pattern->text = (char *)(ends + room.stack);
  pattern->glob = pattern->text + room.length + 1;
  tally_bytes_copy(pattern->text, text, room.length);
  tally_bytes_copy(pattern->glob, text, room.length);
  /* A report puts an ellipsis where it shortens a name. */
  for (const char *rest = text; (rest = tally_bytes_find(rest, "\xE2\x80\xA6"));)
    tally_bytes_copy(pattern->glob + (rest - text) - 3, "***", 3);

  size_t count = find_commas(text, room.length, ends);
  ends[count++] = (uint32_t)room.length;
  for (size_t i = 0; i < count && !pattern->has_regex; i++)
    if (!add_alternative(pattern, i == 0 ? 0 : ends[i - 1] + 1, ends[i], error))
      return NULL;
  return pattern;
}

const struct tally_pattern_error *tally_pattern_flaw(const struct tally_pattern *pattern) {
  return pattern->flaw.cause ? &pattern->flaw : NULL;
}
