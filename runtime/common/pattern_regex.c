/* Guards regcomp, which writes repetitions out and would take gigabytes for `(a{999}){999}`. */
#include "common/bytes.h"
#include "common/pattern_parts.h"

size_t tally_regex_class_length(const char *text) {
  const char *p = text + 1;
  p += *p == '^';
  p += *p == ']';
  for (; *p && *p != ']'; p++) {
    if (p[0] == '[' && p[1] && tally_bytes_find_char(":.=", p[1])) {
      const char *end = tally_bytes_find(p + 2, (const char[]){p[1], ']', '\0'});
      if (!end)
        return tally_bytes_length(text);
      p = end - 1;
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
  return *text == '^' || *text == '$' ||
         (*text == '\\' && text[1] && tally_bytes_find_char("bB<>`'", text[1]));
}

/* Returns NULL, or why the regex is refused at `*offset`. Syntax is left to regcomp. */
static const char *check_cost(const char *text, size_t *offset) {
  size_t group_starts[TALLY_MAX_REGEX_NESTING], depth = 0;
  size_t size = 0, operand_start = 0, anchor_end = 0; /* all in the written-out regex */
  for (size_t i = 0; text[i]; i++) {
    *offset = i;
    if (tally_bytes_find_char("*+?{", text[i])) {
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
      else if (text[i] == '\\' && text[i + 1] && tally_bytes_find_char("123456789", text[++i]))
        return "an extended regex has no back-references";
    }
    if (++size > TALLY_MAX_REGEX)
      return "the regex has too many anchors, or over 2048 bytes with repetitions written out";
  }
  return NULL;
}

/* regerror would load message catalogues inside the program. */
static const char *describe(int status) {
  switch (status) {
  case 0:
    return NULL;
  case REG_EPAREN:
    return "bad regex: a parenthesis has no partner";
  case REG_EBRACK:
    return "bad regex: '[' is never closed";
  case REG_EBRACE:
  case REG_BADBR:
    return "bad regex: '{' does not start a valid {MIN,MAX}";
  case REG_ERANGE:
  case REG_ECTYPE:
  case REG_ECOLLATE:
    return "bad regex: '[...]' holds an invalid range or an unknown class";
  case REG_EESCAPE:
    return "bad regex: '\\' has nothing to escape";
  case REG_BADRPT:
    return "bad regex: there is nothing to repeat";
  case REG_ESPACE:
    return "out of memory";
  default:
    return "bad regex";
  }
}

const char *tally_regex_compile(regex_t *regex, const char *text, size_t *offset) {
  *offset = 0;
  const char *cause = *text ? check_cost(text, offset) : "the regex is empty";
  if (cause)
    return cause;
  *offset = 0;
  return describe(regcomp(regex, text, REG_EXTENDED | REG_NOSUB));
}
