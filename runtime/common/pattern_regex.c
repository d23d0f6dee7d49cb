/* Guards regcomp, which writes repetitions out and would take gigabytes for `(a{999}){999}`. */
#include "common/pattern_parts.h"

#include <stdlib.h>
#include <string.h>

size_t tally_regex_class_length(const char *text) {
  const char *p = text + 1;
  p += *p == '^';
  p += *p == ']';
  for (; *p && *p != ']'; p++) {
    if (p[0] == '[' && p[1] && strchr(":.=", p[1])) {
      const char *end = strstr(p + 2, (const char[]){p[1], ']', '\0'});
      if (!end)
        return strlen(text);
      p = end + 1;
    }
  }
  return (size_t)(p - text) + (*p == ']');
}

/* How many copies the repetition at `*position` makes of its operand. Stops on its last byte. */
static size_t take_repetition(const char *text, size_t *position) {
  if (text[*position] != '{')
    return text[*position] == '+' ? 2 : 1;
  size_t most = 0, bound = 0;
  for (char c; (c = text[*position + 1]) == ',' || (c >= '0' && c <= '9'); ++*position) {
    bound = c == ',' ? 0 : bound * 10 + (size_t)(c - '0');
    if (bound > TALLY_MAX_REGEX)
      return bound;
    most = bound > most ? bound : most;
  }
  *position += text[*position + 1] == '}';
  return most + 1;
}

/* regcomp copies what may follow an anchor, for each combination of the anchors before it. */
enum { ANCHOR_COST = 48 };

static bool is_anchor(const char *text) {
  return *text == '^' || *text == '$' || (*text == '\\' && text[1] && strchr("bB<>`'", text[1]));
}

/* Returns NULL, or why the regex is refused at `*offset`. Syntax is left to regcomp. */
static const char *check_cost(const char *text, size_t *offset) {
  size_t group_starts[TALLY_MAX_REGEX_NESTING], depth = 0;
  size_t size = 0, operand_start = 0, anchor_end = 0; /* all in the written-out regex */
  for (size_t i = 0; text[i]; i++) {
    *offset = i;
    if (strchr("*+?{", text[i])) {
      if (text[i] != '?' && anchor_end > operand_start)
        return "the regex repeats an anchor";
      size = operand_start + (size - operand_start) * take_repetition(text, &i);
    } else if (text[i] == '(') {
      if (depth == TALLY_MAX_REGEX_NESTING)
        return "the regex nests more than 32 groups";
      operand_start = group_starts[depth++] = size;
    } else if (text[i] == ')' && depth > 0) {
      operand_start = group_starts[--depth];
    } else {
      operand_start = size;
      if (is_anchor(text + i))
        anchor_end = size += ANCHOR_COST;
      if (text[i] == '[')
        i += tally_regex_class_length(text + i) - 1;
      else if (text[i] == '\\' && text[i + 1] && strchr("123456789", text[++i]))
        return "an extended regex has no back-references";
    }
    if (++size > TALLY_MAX_REGEX)
      return "the regex has too many anchors, or over 2048 bytes with repetitions written out";
  }
  return NULL;
}

regex_t *tally_regex_compile(const char *text, struct tally_pattern_error *error) {
  size_t offset = 0;
  const char *cause = *text ? check_cost(text, &offset) : "the regex is empty";
  regex_t *regex = cause ? NULL : malloc(sizeof *regex);
  if (!regex) {
    tally_pattern_set_error(error, offset, cause ? cause : "out of memory");
    return NULL;
  }
  int status = regcomp(regex, text, REG_EXTENDED | REG_NOSUB);
  if (status == 0)
    return regex;
  tally_pattern_set_error(error, 0, "bad regex: ");
  size_t used = strlen(error->cause);
  regerror(status, regex, error->cause + used, sizeof error->cause - used);
  free(regex);
  return NULL;
}
