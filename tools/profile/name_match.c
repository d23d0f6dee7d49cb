#include "profile/name_match.h"

#include "common/pattern_parts.h"
#include "profile/name_parts.h"
#include "rules/choices.h"
#include "rules/rust_names.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

static const char ellipsis[] = "\xE2\x80\xA6";

struct glob {
  char text[TALLY_MAX_GLOB + 2];
  size_t length;
  bool has_wildcards; /* other than ellipses */
};

/* Whether the `*` at `at` is that of `char*` or `operator*`. */
static bool is_cxx_star(const char *text, size_t at, size_t length, int brackets) {
  const size_t word = strlen("operator");
  if (at >= word && starts_with(text + at - word, "operator"))
    return true;
  return brackets > 0 && at + 1 < length && strchr(",>)&* (", text[at + 1]) &&
         (!strchr("<(, ", text[at - 1]) || (at > 1 && starts_with(text + at - 2, " (*")));
}

/* Escapes the stars of C++, or if `literal` all that is special. False if it is no valid glob. */
static bool make_glob(struct glob *glob, const char *text, size_t length, bool literal) {
  glob->length = 0;
  glob->has_wildcards = false;
  int brackets = 0;
  for (size_t i = 0; i < length && glob->length <= TALLY_MAX_GLOB; i++) {
    char c = text[i];
    brackets += (c == '<' || c == '(') - (brackets > 0 && (c == '>' || c == ')'));
    if (starts_with(text + i, ellipsis)) {
      c = '*';
      i += strlen(ellipsis) - 1;
    } else if (c == '\\' && !literal && i + 1 < length) {
      glob->text[glob->length++] = c;
      c = text[++i];
    } else if (strchr("*?[\\", c)) {
      if (literal || starts_with(text + i, "[]") ||
          (c == '*' && is_cxx_star(text, i, length, brackets)))
        glob->text[glob->length++] = '\\';
      else
        glob->has_wildcards = true;
    }
    glob->text[glob->length++] = c;
  }
  return !tally_glob_check(glob->text, glob->length, &(size_t){0});
}

static void feed_function(struct tally_glob_run *run, const struct name_part *part) {
  struct tally_cxx_name name = cxx_name_of(part->text, part->length);
  size_t margin = (size_t)(name.text - part->text);
  struct tally_rust_name in_rust = tally_rust_split(name.text, name.length);
  char *choices = tally_rust_has_brackets(name.text, name.length) ? tally_rust_choices(&in_rust)
                                                                  : tally_cxx_choices(&name);
  tally_glob_feed(run, "(", margin, true);
  if (*choices)
    tally_choices_feed(run, choices);
  else
    tally_glob_feed(run, name.text, name.length, false);
  tally_glob_feed(run, ")", margin, true);
  free(choices);
}

static size_t matched_length(const struct glob *glob, const char *name) {
  struct tally_glob_run run;
  tally_glob_start(&run, glob->text, glob->length, false);
  for (struct name_part part = name_parts(name, strlen(name)); name_part_next(&part);) {
    if (part.separator && !tally_glob_feed(&run, &part.separator, 1, false))
      break;
    if (part.role)
      feed_function(&run, &part);
    else
      tally_glob_feed(&run, part.text, part.length, false);
    if (tally_glob_accepts(&run))
      return (size_t)(part.text + part.length - name);
  }
  return 0;
}

struct subject {
  const char *name;
  enum wildcards wildcards;
};

static bool matches_a_spelling(const struct tally_alternative *alternative, void *closure) {
  const struct subject *subject = closure;
  struct glob glob;
  /* Otherwise `entry/app::*` would leave out a Rust crate's methods, such as `<app::Ring>::push`.
   */
  bool sees_all = subject->wildcards == WILDCARDS_SEE_ALL_SPELLINGS || strstr(subject->name, "/<");
  return alternative->syntax != TALLY_SYNTAX_REGEX &&
         make_glob(&glob, alternative->text, alternative->length, false) &&
         (!glob.has_wildcards || sees_all) && matched_length(&glob, subject->name);
}

static bool may_be_shortened(const char *name) { return strpbrk(name, "(<") || strstr(name, "::"); }

bool name_matches(const struct tally_pattern *pattern, const char *name, enum wildcards wildcards) {
  return tally_pattern_matches_record_or(pattern, name,
                                         may_be_shortened(name) ? matches_a_spelling : NULL,
                                         &(struct subject){name, wildcards});
}

size_t name_spelled(const char *typed, const char *name) {
  struct glob glob;
  return make_glob(&glob, typed, strlen(typed), true) ? matched_length(&glob, name) : 0;
}
