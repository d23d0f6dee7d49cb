#include "gate/spelling.h"

#include "common/bytes.h"
#include "common/name.h"

#include <string.h>

enum { DEEPEST_BRACKETS = 64 };

/* The length of the `$_1` or `'lambda0'` that starts the text, or 0. */
static size_t lambda_length(const char *text) {
  static const char digits[] = "0123456789";
  if (*text == '$' && text[1] == '_')
    return 2 + strspn(text + 2, digits);
  if (*text != '\'')
    return 0;
  size_t length = 1 + strspn(text + 1, "abcdefghijklmnopqrstuvwxyz");
  length += strspn(text + length, digits);
  return length > 1 && text[length] == '\'' ? length + 1 : 0;
}

/* Goes through a name, keeping a hash of the present argument in each open bracket. So a lambda has
 * the same hash in a template's arguments as in the name of its own function. */
struct scan {
  const char *at, *end;
  size_t depth;
  uint64_t arguments[DEEPEST_BRACKETS];
};

static struct scan scan_begin(const char *name) {
  size_t length = strlen(name), wrapped = tally_name_is_wrapped(name, length);
  return (struct scan){.at = name + wrapped, .end = name + length - wrapped};
}

/* Takes a character, or a whole lambda; for that, it returns the lambda's hash. */
static uint64_t scan_next(struct scan *scan) {
  size_t length = lambda_length(scan->at);
  const char *text = scan->at;
  uint64_t *argument = &scan->arguments[scan->depth];
  scan->at += length ? length : 1;
  if (length)
    return *argument = tally_bytes_hash(*argument, text, length) | 1;
  if ((*text == '<' || *text == '(') && scan->depth + 1 < DEEPEST_BRACKETS) {
    scan->arguments[++scan->depth] = 0;
  } else if (scan->depth && strchr(">),", *text)) {
    argument[-1] = tally_bytes_mix(argument[-1], *argument);
    *argument = 0;
    scan->depth -= *text != ',';
  } else if (*text != ' ') {
    *argument = tally_bytes_mix(*argument, (uint8_t)*text);
  }
  return 0;
}

struct spelling spelling_of(const char *name) {
  struct spelling spelling = {.whole = tally_bytes_hash(0, name, strlen(name))};
  int parentheses = 0;
  bool in_qualifiers = false; /* the ` const` after parameters */
  for (struct scan scan = scan_begin(name); scan.at < scan.end;) {
    uint8_t character = (uint8_t)*scan.at;
    bool was_outside = scan.depth == 0;
    uint64_t lambda = scan_next(&scan);
    if (lambda && was_outside)
      spelling.lambda = lambda;
    spelling.takes_lambda |= lambda && !was_outside;
    spelling.unnumbered = tally_bytes_mix(spelling.unnumbered, character);
    parentheses += (character == '(') - (character == ')');
    in_qualifiers = character == ')' || (in_qualifiers && !strchr(":,>", character));
    if (parentheses == 0 && !in_qualifiers)
      spelling.unparametric = tally_bytes_mix(spelling.unparametric, character);
    if (was_outside && scan.depth == 0 && !in_qualifiers)
      spelling.bare = tally_bytes_mix(spelling.bare, character);
  }
  return spelling;
}

uint64_t spelling_with_lambdas(const char *name, uint64_t (*identify)(void *state, uint64_t lambda),
                               void *state) {
  uint64_t hash = spelling_of(name).unnumbered;
  for (struct scan scan = scan_begin(name); scan.at < scan.end;) {
    uint64_t lambda = scan_next(&scan);
    uint64_t identity = lambda ? identify(state, lambda) : 1;
    if (!identity)
      return 0;
    hash = tally_bytes_mix(hash, identity);
  }
  return hash;
}
