#include "common/pattern_heap.h"
#include "rules/index.h"
#include "unit.h"

#include <stdio.h>

struct visits {
  uint32_t wanted;
  bool found;
  size_t count;
};

static void visit(void *closure, uint32_t id) {
  struct visits *visits = closure;
  visits->found |= id == visits->wanted;
  visits->count++;
}

static struct visits look_up(const struct tally_index *index, const char *text, uint32_t wanted) {
  struct visits visits = {.wanted = wanted};
  tally_index_candidates(index, text, visit, &visits);
  return visits;
}

/* Returns the pattern's selectivity. */
static size_t add(struct tally_index *index, const char *text, uint32_t id) {
  struct tally_pattern_error error;
  struct tally_pattern *pattern = tally_pattern_compile(text, &error);
  assert_non_null(pattern);
  tally_index_add(index, pattern, id);
  size_t selectivity = tally_index_selectivity(pattern);
  tally_pattern_free(pattern);
  return selectivity;
}

static void matches_are_candidates(void **state) {
  static const struct {
    const char *pattern, *text;
    size_t selectivity;
  } cases[] = {{"*", "f", 0},
               {"!g", "f", 0},
               {"parse_*,lex,!x", "lex", 3},
               {"*_slow", "f_slow", 5},
               {"ab[cdefg]h", "abch", 2},
               {"a\\*bc", "a\\*bc", 2},
               {"gc.c", "/src/gc.c", 4},
               {"a/b/c", "a/(b/c)/d", 5},
               {"(a/b)", "a/b", 5},
               {"re:^abc?(defgh)?i{0,100}", "ab", 2},
               {"re:abc|d", "d", 0}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    struct tally_index *index = tally_index_create();
    assert_int_equal(add(index, cases[i].pattern, 7), cases[i].selectivity);
    assert_true(look_up(index, cases[i].text, 7).found);
    assert_int_equal(look_up(index, "zzz", 7).found, cases[i].selectivity == 0);
    tally_index_free(index);
  }
}

static void ten_thousand_like_patterns_give_few_candidates(void **state) {
  struct tally_index *index = tally_index_create();
  for (uint32_t id = 0; id < 10000; id++) {
    char text[64];
    snprintf(text, sizeof text, "a_long_shared_prefix_*_%04u", id);
    add(index, text, id);
  }
  struct visits visits = look_up(index, "a_long_shared_prefix_f_4711", 4711);
  assert_true(visits.found);
  assert_in_range(visits.count, 1, 2);
  tally_index_free(index);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(matches_are_candidates),
      cmocka_unit_test(ten_thousand_like_patterns_give_few_candidates)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
