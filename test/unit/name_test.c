#include "common/name.h"
#include "profile/name_order.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

/* The name with `|` in place of each separator. */
static void assert_splits(const char *name, const char *expected) {
  char *marked = strdup(name);
  struct tally_name_walk walk = tally_name_walk(name, strlen(name));
  for (size_t i; (i = tally_name_next_separator(&walk)) < walk.length;)
    marked[i] = '|';
  assert_string_equal(marked, expected);
  free(marked);
}

static void separators(void **state) {
  assert_splits("", "");
  assert_splits("a/b:c", "a|b|c");
  assert_splits("entry/ns::f(a/b, c:d):late", "entry|ns::f(a/b, c:d)|late");
  assert_splits("a((b)/c)/d", "a((b)/c)|d");
  assert_splits("a(b/c", "a(b|c");
  assert_splits("a(b/f(x/y)/c(d/e", "a(b|f(x/y)|c(d|e");
  assert_splits("a)/b(/)", "a)|b(/)");
  assert_splits("a:::b/", "a::|b|");
}

static void a_megabyte_of_open_parentheses_is_walked(void **state) {
  char *name = malloc(TALLY_MAX_NAME);
  for (size_t i = 0; i < TALLY_MAX_NAME; i++)
    name[i] = "(/"[i % 2];
  struct tally_name_walk walk = tally_name_walk(name, TALLY_MAX_NAME);
  size_t count = 0;
  while (tally_name_next_separator(&walk) < walk.length)
    count++;
  assert_int_equal(count, TALLY_MAX_NAME / 2);
  free(name);
}

static void components(void **state) {
  static const char *const cases[][2] = {{"f", "f"},           {"ns::f(a/b)", "ns::f(a/b)"},
                                         {"a/b.c", "(a/b.c)"}, {"operator/(A)", "(operator/(A))"},
                                         {"a:", "(a:)"},       {"::f", "(::f)"},
                                         {"", "()"},           {"a(b", "(a(b))"},
                                         {"a)/b", "((a)/b)"}};
  char out[32];
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_int_equal(tally_name_component(out, sizeof out, cases[i][0], strlen(cases[i][0])),
                     strlen(cases[i][1]));
    assert_string_equal(out, cases[i][1]);
  }
  assert_int_equal(tally_name_component(NULL, 0, "a/b", 3), 5);
  assert_int_equal(tally_name_component(out, 3, "a/b", 3), 5);
  assert_string_equal(out, "(a");
}

static int compare(const char *a, const char *b) {
  int order = name_compare(a, strlen(a), b, strlen(b));
  return (order > 0) - (order < 0);
}

static void order(void **state) {
  static const char *const sorted[] = {
      "",      "-20",   "-3",     "0",     "07",
      "07/x",  "7",     "7/x",    "10",    "99999999999999999999999",
      "a",     "a/b",   "a/b/c",  "a/b:c", "a/c",
      "a:b",   "a b",   "a(x/y)", "a.b",   "a::b",
      "n=-20", "n=-3",  "n=9",    "n=10",  "n=default",
      "utf-8", "utf-16"};
  for (size_t i = 0; i < COUNT_OF(sorted); i++)
    for (size_t j = 0; j < COUNT_OF(sorted); j++)
      if (compare(sorted[i], sorted[j]) != (i > j) - (i < j))
        fail_msg("'%s' and '%s' are out of order", sorted[i], sorted[j]);
}

enum { RANDOM_NAMES = 600, RANDOM_SIZE = 8 };

static int compare_for_qsort(const void *a, const void *b) { return compare(a, b); }

/* Only under a total order does every pair agree with one sorted sequence. */
static void order_is_total(void **state) {
  static char names[RANDOM_NAMES][RANDOM_SIZE];
  static const char alphabet[] = "001-/:()a";
  unsigned seed = 1;
  for (size_t i = 0; i < RANDOM_NAMES; i++)
    for (int n = rand_r(&seed) % RANDOM_SIZE; n-- > 0;)
      names[i][n] = alphabet[(size_t)rand_r(&seed) % strlen(alphabet)];
  qsort(names, RANDOM_NAMES, RANDOM_SIZE, compare_for_qsort);
  for (size_t i = 0; i < RANDOM_NAMES; i++) {
    for (size_t j = i; j < RANDOM_NAMES; j++) {
      int differ = strcmp(names[i], names[j]) != 0;
      if (compare(names[i], names[j]) != -differ || compare(names[j], names[i]) != differ)
        fail_msg("'%s' and '%s' are out of order", names[i], names[j]);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(separators), cmocka_unit_test(a_megabyte_of_open_parentheses_is_walked),
      cmocka_unit_test(components), cmocka_unit_test(order), cmocka_unit_test(order_is_total)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
