#include "rebuild/setup.h"

#include "support/memory.h"

#include <fnmatch.h>
#include <stdlib.h>

enum step { STEP_SETS_UP, STEP_IS_NEUTRAL, STEP_BUILDS };

static bool matches(const char *pattern, const char *text) {
  return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

static bool has_word(const struct words *words, const char *pattern) {
  for (size_t i = 0; i < words->count; i++)
    if (matches(pattern, words->items[i]))
      return true;
  return false;
}

/* Whether `make` is given only targets that clean. */
static bool only_cleans(const struct words *arguments) {
  for (size_t i = 0; i < arguments->count; i++) {
    if (is_among(arguments->items[i], " -C -f "))
      i++;
    else if (!matches("@(-*|*=*|*clean|*>*|/dev/null)", arguments->items[i]))
      return false;
  }
  return has_word(arguments, "*clean");
}

static enum step classify(char *text) {
  if (strchr(text, '|'))
    return STEP_BUILDS;
  struct words words = {0};
  words_split(&words, text);
  size_t first = 0;
  while (first < words.count && matches("@(+([A-Za-z0-9_])=*|env|sh|bash)", words.items[first]))
    first++;
  if (first == words.count || is_among(words.items[first], " cd export set unset umask echo "))
    return STEP_IS_NEUTRAL;
  const char *program = basename(words.items[first]);
  struct words arguments = {words.items + first + 1, words.count - first - 1, 0};
  bool sets_up =
      matches("@(configure|Configure|config|autogen.sh|bootstrap?(.sh)|autoreconf|autoconf|"
              "autoheader|automake|aclocal|libtoolize|mkdir|rm)",
              program) ||
      (matches("cmake", program) &&
       !has_word(&arguments, "@(--build|--install|--workflow|-E|-P)")) ||
      (matches("meson", program) && has_word(&arguments, "@(setup|configure)")) ||
      (matches("@(make|gmake|ninja)", program) && only_cleans(&arguments));
  return sets_up ? STEP_SETS_UP : STEP_BUILDS;
}

/* The length of the simple command at `text`, which ends at &&, a semicolon, a line's end or the
 * parenthesis of a subshell. */
static size_t step_length(const char *text) {
  size_t length = 0, depth = 0; /* of $( */
  for (char quote = '\0', next; (next = text[length]); length++) {
    if (next == '\\' && quote != '\'' && text[length + 1])
      length++;
    else if (quote)
      quote = (char)(next == quote ? '\0' : quote);
    else if (strchr("'\"`", next))
      quote = next;
    else if (next == '(' && (depth > 0 || (length > 0 && text[length - 1] == '$')))
      depth++;
    else if (depth > 0)
      depth -= next == ')';
    else if (strchr(";\n()", next) || starts_with(text + length, "&&"))
      break;
  }
  return length;
}

struct words setup_leave_out(const struct words *command) {
  struct words shorter = {0};
  if (command->count < 3 || !matches("?(*/)?(ba|da|z|k)sh", command->items[0]) ||
      !matches("-*([a-z])c", command->items[1]))
    return shorter;
  const char *kept = "";
  bool has_setup = false;
  for (const char *rest = command->items[2]; *rest;) {
    size_t length = step_length(rest), gap = strspn(rest + length, "&;\n()");
    char *text = memory_format("%.*s", (int)length, rest);
    enum step step = classify(text);
    free(text);
    if (step == STEP_BUILDS && has_setup) {
      words_append(&shorter, command->items, command->count);
      shorter.items[2] = memory_format("%s%s", kept, rest);
    }
    if (step == STEP_BUILDS)
      break;
    has_setup |= step == STEP_SETS_UP;
    kept = step == STEP_SETS_UP ? memory_format("%s : %.*s", kept, (int)gap, rest + length)
                                : memory_format("%s%.*s", kept, (int)(length + gap), rest);
    rest += length + gap;
  }
  return shorter;
}
