/* Splits a pattern's text into alternatives. */
#include "common/pattern_parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void tally_pattern_set_error(struct tally_pattern_error *error, size_t offset, const char *cause) {
  error->offset = offset;
  snprintf(error->cause, sizeof error->cause, "%s", cause);
}

/* The length of a C++ operator's symbol at `i`, which is then no bracket and no comma; else 0. */
static size_t operator_length(const char *text, size_t i) {
  static const char word[] = "operator";
  if (text[i] == '-' && text[i + 1] == '>')
    return 2;
  if (i < strlen(word) || memcmp(text + i - strlen(word), word, strlen(word)) != 0)
    return 0;
  if (text[i] == ',')
    return strchr("(<,", text[i + 1]) != NULL; /* or the end */
  if (strncmp(text + i, "<=>", 3) == 0)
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
    const char *opener = strchr(openers, text[i]), *closer = strchr(closers, text[i]);
    if (skip > 0) {
      i += skip - 1;
    } else if (opener || text[i] == ',') {
      stack[height++] = (uint32_t)i;
      if (opener)
        open[opener - openers]++;
    } else if (closer && open[closer - closers] > 0) {
      while (height > 0 && opener != openers + (closer - closers))
        if ((opener = strchr(openers, text[stack[--height]])))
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
    if (memchr(alternative->glob, *special, alternative->length)) {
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
    if (text[i] != alternative->glob[i] || (text[i] == '\\' && strchr("tnrx", text[i + 1])))
      return true;
  return false;
}

static bool add_alternative(struct tally_pattern *pattern, size_t start, size_t end,
                            struct tally_pattern_error *error) {
  struct tally_alternative *alternative = &pattern->alternatives[pattern->count++];
  alternative->negated = pattern->text[start] == '!';
  start += alternative->negated;
  if (strncmp(pattern->text + start, "re:", 3) == 0) {
    alternative->syntax = TALLY_SYNTAX_REGEX;
    start += 3;
    end = pattern->length;
  }
  alternative->text = pattern->text + start;
  alternative->glob = pattern->glob + start;
  alternative->length = end - start;
  if (alternative->syntax == TALLY_SYNTAX_REGEX) {
    pattern->regex = tally_regex_compile(alternative->text, error);
    error->offset += start;
    return pattern->regex != NULL;
  }
  alternative->printed = looks_printed(alternative);
  size_t offset;
  const char *flaw = choose_syntax(alternative, &offset);
  if (!flaw || pattern->flaw)
    return true;
  pattern->flaw = malloc(sizeof *pattern->flaw);
  if (pattern->flaw)
    tally_pattern_set_error(pattern->flaw, start + offset, flaw);
  return pattern->flaw != NULL;
}

static struct tally_pattern *split(const char *text, size_t length, uint32_t *ends,
                                   struct tally_pattern_error *error) {
  size_t count = find_commas(text, length, ends);
  ends[count++] = (uint32_t)length;
  struct tally_pattern *pattern =
      calloc(1, sizeof *pattern + count * sizeof *pattern->alternatives + 2 * (length + 1));
  if (!pattern)
    return NULL;
  pattern->text = memcpy(pattern->alternatives + count, text, length + 1);
  pattern->glob = memcpy(pattern->text + length + 1, text, length + 1);
  pattern->length = length;
  /* A report puts an ellipsis where it shortens a name. */
  for (char *ellipsis = pattern->glob; (ellipsis = strstr(ellipsis, "\xE2\x80\xA6"));)
    memset(ellipsis, '*', 3);
  for (size_t i = 0; i < count && !pattern->regex; i++) {
    if (!add_alternative(pattern, i == 0 ? 0 : ends[i - 1] + 1, ends[i], error)) {
      tally_pattern_free(pattern);
      return NULL;
    }
  }
  return pattern;
}

struct tally_pattern *tally_pattern_compile(const char *text, struct tally_pattern_error *error) {
  size_t length = strlen(text);
  if (length == 0 || length > TALLY_MAX_PATTERN) {
    tally_pattern_set_error(error, 0,
                            length ? "the pattern is longer than 16 MiB" : "the pattern is empty");
    return NULL;
  }
  tally_pattern_set_error(error, 0, "out of memory"); /* unless a better cause turns up */
  uint32_t *ends = malloc((length + 1) * sizeof *ends);
  struct tally_pattern *pattern = ends ? split(text, length, ends, error) : NULL;
  free(ends);
  return pattern;
}

void tally_pattern_free(struct tally_pattern *pattern) {
  if (!pattern)
    return;
  if (pattern->regex)
    regfree(pattern->regex);
  free(pattern->regex);
  free(pattern->flaw);
  free(pattern);
}

const struct tally_pattern_error *tally_pattern_flaw(const struct tally_pattern *pattern) {
  return pattern->flaw;
}
