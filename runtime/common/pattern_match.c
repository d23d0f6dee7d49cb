/* Matches compiled patterns against words, paths and the names of records. */
#include "common/bytes.h"
#include "common/name.h"
#include "common/pattern_parts.h"
#include "os/compat/regex_span.h"

enum extent {
  WHOLE,
  ANY_TAIL,     /* of a path */
  ANY_ANCESTOR, /* of a record */
};

struct subject {
  const char *text;
  size_t length;
  enum extent extent;
};

/* Whether the subject is spelled exactly so: that is how a name always matches itself. */
static bool matches_literally(struct subject subject, const char *literal, size_t length) {
  if (length > subject.length)
    return false;
  size_t start = subject.extent == ANY_TAIL ? subject.length - length : 0;
  if (!tally_bytes_equal(subject.text + start, literal, length))
    return false;
  if (subject.extent != ANY_ANCESTOR)
    return length == subject.length || (start > 0 && subject.text[start - 1] == '/');
  struct tally_name_walk walk = tally_name_walk(subject.text, subject.length);
  size_t end;
  do
    end = tally_name_next_separator(&walk);
  while (end < length);
  return end == length;
}

static bool feed_component(struct tally_glob_run *run, const char *text, size_t length) {
  if (!tally_name_is_wrapped(text, length))
    return tally_glob_feed(run, text, length, false);
  return tally_glob_feed(run, "(", 1, true) && tally_glob_feed(run, text + 1, length - 2, false) &&
         tally_glob_feed(run, ")", 1, true);
}

static bool glob_matches_ancestor(struct tally_glob_run *run, struct subject name) {
  struct tally_name_walk walk = tally_name_walk(name.text, name.length);
  for (;;) {
    size_t start = walk.position, end = tally_name_next_separator(&walk);
    if (!feed_component(run, name.text + start, end - start))
      return false;
    if (tally_glob_accepts(run))
      return true;
    if (end == name.length || !tally_glob_feed(run, name.text + end, 1, false))
      return false;
  }
}

static bool glob_matches(struct subject subject, const char *glob, size_t length, bool printed) {
  struct tally_glob_run run;
  tally_glob_start(&run, glob, length, printed);
  if (subject.extent == ANY_ANCESTOR)
    return glob_matches_ancestor(&run, subject);
  const char *rest = subject.text;
  for (const char *slash; subject.extent == ANY_TAIL && (slash = tally_bytes_find_char(rest, '/'));
       rest = slash + 1) {
    tally_glob_feed(&run, rest, (size_t)(slash + 1 - rest), false);
    tally_glob_restart(&run);
  }
  return tally_glob_feed(&run, rest, tally_bytes_length(rest), false) && tally_glob_accepts(&run);
}

/* Only an anchor lets a regex match an ancestor or a tail and not the whole. Each costs a search of
 * its own, so only this many are tried. */
enum { MAX_ANCHORED_TRIES = 256 };

static bool regex_matches(struct subject subject, const regex_t *regex, const char *source) {
  if (tally_regex_matches_span(regex, subject.text, subject.length))
    return true;
  if (subject.extent == ANY_ANCESTOR && tally_bytes_find_char(source, '$')) {
    struct tally_name_walk walk = tally_name_walk(subject.text, subject.length);
    for (size_t tries = 0, end;
         tries < MAX_ANCHORED_TRIES && (end = tally_name_next_separator(&walk)) < subject.length;
         tries++)
      if (tally_regex_matches_span(regex, subject.text, end))
        return true;
  } else if (subject.extent == ANY_TAIL && tally_bytes_find_char(source, '^')) {
    for (size_t tries = 0, i = subject.length; tries < MAX_ANCHORED_TRIES && i > 0; i--) {
      if (subject.text[i - 1] != '/')
        continue;
      if (tally_regex_matches_span(regex, subject.text + i, subject.length - i))
        return true;
      tries++;
    }
  }
  return false;
}

/* Leaves out `margin` bytes at each end of the alternative. */
static bool inside_matches(const struct tally_alternative *alternative, size_t margin,
                           struct subject subject, bool as_glob) {
  size_t length = alternative->length - 2 * margin;
  return matches_literally(subject, alternative->text + margin, length) ||
         (as_glob && glob_matches(subject, alternative->glob + margin, length, false)) ||
         (alternative->printed && glob_matches(subject, alternative->glob + margin, length, true));
}

static bool alternative_matches(const struct tally_pattern *pattern,
                                const struct tally_alternative *alternative,
                                struct subject subject) {
  if (alternative->syntax == TALLY_SYNTAX_REGEX)
    return regex_matches(subject, &pattern->regex, alternative->text);
  bool as_glob = alternative->syntax == TALLY_SYNTAX_GLOB;
  if (subject.extent == ANY_ANCESTOR) {
    /* Plain text runs as a glob too where the name may have parentheses to pass over. */
    size_t offset;
    as_glob = as_glob || (tally_bytes_contain(subject.text, subject.length, '(') &&
                          !tally_glob_check(alternative->glob, alternative->length, &offset));
    return inside_matches(alternative, 0, subject, as_glob);
  }
  /* A report wraps a function or a file that holds a separator. */
  return inside_matches(alternative, 0, subject, as_glob) ||
         (tally_name_is_wrapped(alternative->text, alternative->length) &&
          inside_matches(alternative, 1, subject, as_glob));
}

/* The last alternative that matches decides. */
static bool matches(const struct tally_pattern *pattern, const char *const *spellings, size_t count,
                    enum extent extent, tally_alternative_test *also_matches, void *closure) {
  for (size_t i = 0; i < count; i++) {
    struct subject subject = {spellings[i], tally_bytes_length(spellings[i]), extent};
    if (matches_literally(subject, pattern->text, pattern->length))
      return true;
  }
  for (size_t a = pattern->count; a-- > 0;) {
    const struct tally_alternative *alternative = &pattern->alternatives[a];
    for (size_t i = 0; i < count; i++) {
      struct subject subject = {spellings[i], tally_bytes_length(spellings[i]), extent};
      if (alternative_matches(pattern, alternative, subject))
        return !alternative->negated;
    }
    if (also_matches && also_matches(alternative, closure))
      return !alternative->negated;
  }
  return pattern->alternatives[0].negated;
}

bool tally_pattern_matches(const struct tally_pattern *pattern, const char *text) {
  return matches(pattern, &text, 1, WHOLE, NULL, NULL);
}

bool tally_pattern_matches_record(const struct tally_pattern *pattern, const char *name) {
  return matches(pattern, &name, 1, ANY_ANCESTOR, NULL, NULL);
}

bool tally_pattern_matches_file(const struct tally_pattern *pattern, const char *path) {
  return matches(pattern, &path, 1, ANY_TAIL, NULL, NULL);
}

bool tally_pattern_matches_any(const struct tally_pattern *pattern, const char *const *spellings,
                               size_t count) {
  return matches(pattern, spellings, count, WHOLE, NULL, NULL);
}

bool tally_pattern_matches_any_or(const struct tally_pattern *pattern, const char *const *spellings,
                                  size_t count, tally_alternative_test *also_matches,
                                  void *closure) {
  return matches(pattern, spellings, count, WHOLE, also_matches, closure);
}

bool tally_pattern_matches_record_or(const struct tally_pattern *pattern, const char *name,
                                     tally_alternative_test *also_matches, void *closure) {
  return matches(pattern, &name, 1, ANY_ANCESTOR, also_matches, closure);
}
