#include "common/name.h"

#include "common/bytes.h"

/* The offset of the `)` that closes the `(` at `open`, or `open` if none does. Thanks to the limit
 * on nesting, a walk scans no byte more than that many times. */
static size_t closing_parenthesis(const char *text, size_t length, size_t open) {
  size_t depth = 0;
  for (size_t i = open; i < length && depth <= TALLY_MAX_NAME_NESTING; i++) {
    if (text[i] == '(')
      depth++;
    else if (text[i] == ')' && --depth == 0)
      return i;
  }
  return open;
}

struct tally_name_walk tally_name_walk(const char *name, size_t length) {
  return (struct tally_name_walk){.name = name, .length = length};
}

size_t tally_name_next_separator(struct tally_name_walk *walk) {
  const char *name = walk->name;
  size_t length = walk->length;
  for (size_t i = walk->position; i < length; i++) {
    if (name[i] == '(') {
      i = closing_parenthesis(name, length, i);
    } else if (name[i] == ':' && i + 1 < length && name[i + 1] == ':') {
      i++;
    } else if (name[i] == '/' || name[i] == ':') {
      walk->position = i + 1;
      return i;
    }
  }
  walk->position = length;
  return length;
}

bool tally_name_is_wrapped(const char *text, size_t length) {
  return length >= 2 && text[0] == '(' && closing_parenthesis(text, length, 0) == length - 1;
}

size_t tally_name_component(char *out, size_t size, const char *text, size_t length) {
  size_t opens = 0, closes = 0; /* to add before and after */
  for (size_t i = 0; i < length; i++) {
    if (text[i] == '(')
      closes++;
    else if (text[i] == ')' && closes > 0)
      closes--;
    else if (text[i] == ')')
      opens++;
  }
  struct tally_name_walk walk = tally_name_walk(text, length);
  /* A leading `::` would pair up with a `:` before it. */
  if (length == 0 || opens > 0 || closes > 0 || text[0] == ':' ||
      tally_name_next_separator(&walk) < length) {
    opens++;
    closes++;
  }
  size_t whole = opens + length + closes;
  if (size == 0)
    return whole;
  size_t kept = whole < size ? whole : size - 1;
  for (size_t i = 0; i < kept; i++) {
    if (i < opens)
      out[i] = '(';
    else if (i < opens + length)
      out[i] = text[i - opens];
    else
      out[i] = ')';
  }
  out[kept] = '\0';
  return whole;
}

size_t tally_name_stem(const char *name, size_t length) {
  enum { LONGEST_SUFFIX = 32 };
  for (size_t at = length; at > 1 && length - at < LONGEST_SUFFIX; at--)
    if (name[at - 2] == '/' && name[at - 1] >= '0' && name[at - 1] <= '9')
      return at - 2;
  return length;
}

bool tally_name_is_false_outcome(const char *suffix) {
  const char *outcome = *suffix ? tally_bytes_find_char(suffix + 1, '/') : NULL;
  return outcome && tally_bytes_same(outcome, "/false");
}
