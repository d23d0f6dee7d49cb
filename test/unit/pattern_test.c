#include "common/pattern_heap.h"
#include "unit.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

typedef bool matcher(const struct tally_pattern *, const char *);

static struct tally_pattern *compile(const char *text) {
  struct tally_pattern_error error;
  struct tally_pattern *pattern = tally_pattern_compile(text, &error);
  if (!pattern)
    fail_msg("'%s': %s", text, error.cause);
  return pattern;
}

static void check(matcher *matches, const char *text, const char *subject, bool expected) {
  struct tally_pattern *pattern = compile(text);
  if (matches(pattern, subject) != expected)
    fail_msg("'%s' should%s match '%s'", text, expected ? "" : " not", subject);
  tally_pattern_free(pattern);
}

/* Each row is a pattern, something that it matches, and something that it does not. */
static void check_rows(matcher *matches, const char *const rows[][3], size_t count) {
  for (size_t i = 0; i < count; i++) {
    check(matches, rows[i][0], rows[i][1], true);
    check(matches, rows[i][0], rows[i][2], false);
  }
}

static void words(void **state) {
  static const char *const rows[][3] = {
      {"parse", "parse", "parser"},
      {"a*z", "a/b:z", "a/z/b"},
      {"caf?", "caf\xC3\xA9", "caf"},
      {"[a-c]x", "bx", "dx"},
      {"[!a-c]x", "dx", "bx"},
      {"f[[:digit:]_]", "f7", "fd"},
      {"a\\*", "a*", "ab"},
      {"a\\t\\x1b\\xE2\\x80", "a\t\x1B\xE2\x80", "atx1bxE2x80"},
      {"v<\xE2\x80\xA6>::at", "v<int, A<int>>::at", "v<int>::end"},
      {"f<\xE2\x80\xA6>(int (&) [3])", "f<A>(int (&) [3])", "f<A>(int (&) [4])"},
      {"\\x1b[31m\\d", "\x1B[31m\\d", "\x1B[31md"},
      {"a,b*", "bc", "c"},
      {"a\\,b", "a,b", "a"},
      {"[,x]", ",", "["},
      {"p*,!p_slow", "p_fast", "p_slow"},
      {"!a*", "b", "ab"},
      {"a*,!ab*,abc", "abc", "abd"},
      {"re:^a*(b|c){1,2}d", "abcde", "ad"},
      {"x*,!re:a,b", "xa", "xa,b"},
      {"f(a, b),g<c, d>*", "g<c, d>::h", "f(a"},
      {"f(,g", "g", "f"},
      {"operator<,operator>", "operator>", "operator"},
      {"A::operator,(int),b", "A::operator,(int)", "A::operator"},
      {"*::operator[]*", "A::operator[](int)", "A::operator()(int)"},
      {"(operator/(A))", "operator/(A)", "operator"}};
  check_rows(tally_pattern_matches, rows, COUNT_OF(rows));
}

static void records(void **state) {
  static const char *const rows[][3] = {
      {"call", "call/malloc:by-site/f/1", "caller"},
      {"*/malloc", "call/malloc:arg0", "call/malloc2"},
      {"entry/ns", "entry/ns:late", "entry/ns::f()"},
      {"entry,!entry/f", "entry/g", "entry/f:(if ret==0)"},
      {"re:loc$", "call/malloc:arg0", "call/locate"},
      {"line/src/a.c", "line/(src/a.c)/12", "line/(src/a.cc)/12"},
      {"line/src", "line/src/1", "line/(src/a.c)/12"},
      {"line/(src/*)/1?", "line/(src/a.c)/12", "line/(src/a.c)/2"},
      {"a/b/c/(d/e)", "a/(b/c)/(d/e)", "a/(b/c)/d/e"},
      {"x/(anon)::operator/(A)", "x/((anon)::operator/(A))", "x/anon::operator/(A)"}};
  check_rows(tally_pattern_matches_record, rows, COUNT_OF(rows));
}

static void files(void **state) {
  static const char *const rows[][3] = {{"gc.c", "/src/gc.c", "/src/xgc.c"},
                                        {"src/*.c", "/a/src/b/c.c", "/a/xsrc/c.c"},
                                        {"/src/?.c", "/src/a.c", "/x/src/a.c"},
                                        {"(src/a.c)", "/x/src/a.c", "/x/a.c"},
                                        {"re:^gc", "/src/gc.c", "/src/xgc.c"}};
  check_rows(tally_pattern_matches_file, rows, COUNT_OF(rows));
}

static void any_spelling_chooses_or_takes_away(void **state) {
  const char *const slow[] = {"_Z4slowv", "slow()", "slow"};
  const char *const fast[] = {"_Z4fastv", "fast()", "fast"};
  struct tally_pattern *pattern = compile("_Z*,!slow");
  assert_false(tally_pattern_matches_any(pattern, slow, COUNT_OF(slow)));
  assert_true(tally_pattern_matches_any(pattern, fast, COUNT_OF(fast)));
  tally_pattern_free(pattern);
}

static void names_match_themselves(void **state) {
  static const char *const names[] = {"f(char*, int)",
                                      "operator[]",
                                      "operator,",
                                      "operator!",
                                      "std::map<int, int>::at",
                                      "f:(if a!=0)",
                                      "a\\b",
                                      "a\\",
                                      "a[b",
                                      "f(int (&) [3])",
                                      "!a",
                                      "a,!a*",
                                      ",",
                                      "[z-a]",
                                      "re:x$y"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    check(tally_pattern_matches, names[i], names[i], true);
    check(tally_pattern_matches_record, names[i], names[i], true);
    check(tally_pattern_matches_file, names[i], names[i], true);
  }
  check(tally_pattern_matches_record, "a[1]", "a[1]/part", true);
}

struct fault {
  const char *text;
  size_t offset;
  const char *cause;
};

static void assert_fault(const struct tally_pattern_error *error, struct fault expected) {
  if (!error || error->offset != expected.offset || !strstr(error->cause, expected.cause))
    fail_msg("'%s' should fail at %zu with '%s'", expected.text, expected.offset, expected.cause);
}

static void malformed_globs_have_a_flaw(void **state) {
  static const struct fault faults[] = {{"x,a[b", 3, "never closed"}, {"ab\\", 2, "escape"},
                                        {"a,,b", 2, "empty"},         {"!", 1, "empty"},
                                        {"a[z-a]", 1, "backwards"},   {"[[:x:]]", 0, "unknown"}};
  for (size_t i = 0; i < COUNT_OF(faults); i++) {
    struct tally_pattern *pattern = compile(faults[i].text);
    assert_fault(tally_pattern_flaw(pattern), faults[i]);
    tally_pattern_free(pattern);
  }
}

static void bad_regexes_are_refused(void **state) {
  static const struct fault faults[] = {{"", 0, "empty"},
                                        {"a,re:(", 5, "bad regex"},
                                        {"re:(a)\\1", 6, "back-references"},
                                        {"re:(a{99}){99}", 10, "written out"},
                                        {"re:(^|$|\\b){1,40}", 11, "repeats an anchor"},
                                        {"re:a++++++++++++++++", 14, "written out"},
                                        {"re:(((((((((((((((((((((((((((((((((", 35, "nests"}};
  for (size_t i = 0; i < COUNT_OF(faults); i++) {
    struct tally_pattern_error error;
    assert_null(tally_pattern_compile(faults[i].text, &error));
    assert_fault(&error, faults[i]);
  }
}

static void named_classes_are_those_of_the_c_locale(void **state) {
  static const char *const names[] = {"alnum", "alpha", "blank", "cntrl", "digit", "graph",
                                      "lower", "print", "punct", "space", "upper", "xdigit"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    char glob[16];
    snprintf(glob, sizeof glob, "[[:%s:]]", names[i]);
    struct tally_pattern *pattern = compile(glob);
    for (int c = 1; c < 128; c++)
      assert_int_equal(tally_pattern_matches(pattern, (char[]){(char)c, '\0'}),
                       iswctype((wint_t)c, wctype(names[i])) != 0);
    tally_pattern_free(pattern);
  }
}

static void many_stars_do_not_backtrack(void **state) {
  enum { LENGTH = 200000 };
  char *name = calloc(1, LENGTH + 1);
  for (size_t i = 0; i < LENGTH; i++)
    name[i] = "a/"[i % 2];
  check(tally_pattern_matches_record, "*a*a*a*a*a*a*a*a*a*a*a*a*b", name, false);
  check(tally_pattern_matches_file, "*a*a*a*a*a*a*a*a*a*a*a*a*b", name, false);
  free(name);
}

static void append_random(char *out, const char *const *pieces, size_t count, int most,
                          unsigned *seed) {
  for (int n = 1 + rand_r(seed) % most; n > 0; n--)
    out = stpcpy(out, pieces[(size_t)rand_r(seed) % count]);
}

/* A shared prefix of varying length moves the wildcards across the words of the matcher's set. */
static void globs_agree_with_fnmatch(void **state) {
  static const char *const pieces[] = {"a", "b", "/", "*", "*", "?", "[ab]", "[!a]", "\\b"};
  unsigned seed = 1;
  for (size_t round = 0; round < 50000; round++) {
    char glob[128] = {0}, text[128] = {0};
    size_t prefix = round % 70;
    memset(glob, 'a', prefix);
    memset(text, 'a', prefix);
    append_random(glob + prefix, pieces, COUNT_OF(pieces), 7, &seed);
    append_random(text + prefix, pieces, 3, 9, &seed);
    check(tally_pattern_matches, glob, text, fnmatch(glob, text, 0) == 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(words),
                                     cmocka_unit_test(records),
                                     cmocka_unit_test(files),
                                     cmocka_unit_test(any_spelling_chooses_or_takes_away),
                                     cmocka_unit_test(names_match_themselves),
                                     cmocka_unit_test(malformed_globs_have_a_flaw),
                                     cmocka_unit_test(bad_regexes_are_refused),
                                     cmocka_unit_test(named_classes_are_those_of_the_c_locale),
                                     cmocka_unit_test(many_stars_do_not_backtrack),
                                     cmocka_unit_test(globs_agree_with_fnmatch)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
