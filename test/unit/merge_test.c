/* The laws of merging, on seeded random dumps; then subtraction and sealing, by hand. */
#include "common/pattern_heap.h"
#include "dumps.h"
#include "profile/name_order.h"
#include "profile/name_sort.h"
#include "profile/selection.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

enum { TRIALS = 60, DUMPS = 10 };

struct trial {
  unsigned seed;
  char *dumps[DUMPS];
};

static struct trial trial_of(unsigned number) {
  static const int oddities[] = {0, 10, 100};
  struct trial trial = {.seed = number};
  for (int i = 0; i < DUMPS; i++) {
    unsigned program = number + (number % 4 == 0 && i >= DUMPS / 2);
    trial.dumps[i] = random_dump(program, &trial.seed, oddities[number % 3]);
  }
  return trial;
}

static char *cat(const struct trial *trial, int first, int end) {
  char *text = joined("", "");
  for (int i = first; i < end; i++)
    text = joined(text, trial->dumps[i]);
  return text;
}

static void order_does_not_matter(void **state) {
  for (unsigned number = 0; number < TRIALS; number++, dumps_release(state)) {
    struct trial trial = trial_of(number);
    char *expected = merged(cat(&trial, 0, DUMPS));
    for (int i = DUMPS - 1; i > 0; i--) {
      int other = rand_r(&trial.seed) % (i + 1);
      char *moved = trial.dumps[i];
      trial.dumps[i] = trial.dumps[other];
      trial.dumps[other] = moved;
    }
    assert_string_equal(merged(cat(&trial, 0, DUMPS)), expected);
  }
}

static void grouping_does_not_matter(void **state) {
  for (unsigned number = 0; number < TRIALS; number++, dumps_release(state)) {
    struct trial trial = trial_of(number);
    int cut = 1 + rand_r(&trial.seed) % (DUMPS - 1);
    char *left = merged(cat(&trial, 0, cut)), *right = merged(cat(&trial, cut, DUMPS));
    char *expected = merged(cat(&trial, 0, DUMPS));
    assert_string_equal(merged(joined(left, right)), expected);
    assert_string_equal(merged(joined(right, cat(&trial, 0, cut))), expected);
    assert_string_equal(merged(joined(dump_of(0, ""), expected)), expected);
  }
}

static char *filtered(const char *text, const struct tally_pattern *pattern) {
  struct profile *profile = read_text(text);
  profile_filter(profile, &(struct selection){.match = pattern});
  return written(profile);
}

static void filtering_commutes_with_merging(void **state) {
  struct tally_pattern_error error;
  struct tally_pattern *pattern = tally_pattern_compile("a/1*,t/[01],e", &error);
  for (unsigned number = 0; number < TRIALS; number++, dumps_release(state)) {
    struct trial trial = trial_of(number);
    char *expected = filtered(cat(&trial, 0, DUMPS), pattern);
    assert_non_null(strstr(expected, "t/1"));
    assert_null(strstr(expected, "t/2"));
    for (int i = 0; i < DUMPS; i++)
      trial.dumps[i] = filtered(trial.dumps[i], pattern);
    assert_string_equal(merged(cat(&trial, 0, DUMPS)), expected);
  }
  tally_pattern_free(pattern);
}

static bool visit(void *state, struct profile *dump, struct failure *failure) {
  (void)state, (void)dump, (void)failure;
  return true;
}

/* With a visitor, every line is parsed. */
static void the_line_cache_equals_parsing(void **state) {
  for (unsigned number = 0; number < 3 * TRIALS; number++, dumps_release(state)) {
    struct trial trial = trial_of(number);
    char *text = cat(&trial, 0, DUMPS);
    assert_string_equal(merged(text),
                        written(read_text_with(text, &(struct input_hooks){.visit = visit})));
  }
}

static void count_skipped(void *skipped, const struct failure *failure) {
  (void)failure;
  ++*(int *)skipped;
}

static void a_cut_dump_leaves_no_trace(void **state) {
  for (unsigned number = 0; number < 3 * TRIALS; number++, dumps_release(state)) {
    struct trial trial = trial_of(number);
    int victim = (int)number % DUMPS, skipped = 0;
    char *expected = merged(joined(cat(&trial, 0, victim), cat(&trial, victim + 1, DUMPS)));
    char *dump = trial.dumps[victim];
    dump[1 + (size_t)rand_r(&trial.seed) % (strlen(dump) - 2)] = '\0';
    struct input_hooks hooks = {.state = &skipped, .skip = count_skipped};
    assert_string_equal(written(read_text_with(cat(&trial, 0, DUMPS), &hooks)), expected);
    assert_int_equal(skipped, 1);
  }
}

static void spread_is_kept_as_integers(void **state) {
  (void)state;
  char *runs = joined(dump_of(1, "count|a|3\n"), dump_of(1, "count|a|4\n"));
  assert_string_equal(merged(joined(runs, dump_of(0, "count|a|10\n"))),
                      dump_of(2, "count|a|17|value.loose=10|value.squares=25\n"));
}

static void a_saturated_total_stays_so(void **state) {
  (void)state;
  char *sum = merged(dump_of(0, "count|a|9223372036854775807\ncount|a|1\n"));
  assert_string_equal(sum, dump_of(0, "count|a|9223372036854775807|overflow=1\n"));
  assert_string_equal(merged(joined(sum, dump_of(0, "count|a|-5\n"))), sum);
  assert_string_equal(merged(joined(dump_of(0, "count|a|-5\n"), sum)), sum);
}

static void sealing_makes_one_run_of_its_processes(void **state) {
  (void)state;
  struct profile *run = read_text(joined(dump_of(1, "count|a|110\ngauge|g|2|max=5\n"),
                                         dump_of(1, "count|a|5\ngauge|g|1|max=7|inherited=2\n")));
  profile_seal(run);
  assert_string_equal(written(run), dump_of(1, "count|a|115\ngauge|g|3|max=7\n"));
  run = read_text(dump_of(0, "gauge|g|1|max=7|inherited=2\n"));
  profile_seal(run);
  assert_string_equal(written(run), dump_of(1, "gauge|g|3|max=7\n"));
}

static char *difference(const char *later_lines, const char *earlier_lines) {
  struct profile *later = read_text(dump_of(1, later_lines));
  struct failure failure;
  return profile_subtract(later, read_text(dump_of(1, earlier_lines)), &failure) ? written(later)
                                                                                 : NULL;
}

static void subtraction_leaves_what_happened_between(void **state) {
  (void)state;
  assert_string_equal(difference("meta|elapsed_ns|9\ncount|a|7\ncount|b|1\ngauge|g|2|max=5\n"
                                 "event|e|3|sum=9|min=1|max=5\n"
                                 "timer|t|3|id=1|total_ns=9|self_ns=9\n",
                                 "meta|elapsed_ns|4\ncount|a|9\ngauge|g|3|max=5\n"
                                 "event|e|1|sum=1|min=1|max=1\n"
                                 "timer|t|1|id=1|total_ns=2|self_ns=2\n"),
                      dump_of(0, "meta|elapsed_ns|5\ncount|a|-2\ncount|b|1\n"
                                 "event|e|2|sum=8|min=1|max=5|bounds=1\n"
                                 "gauge|g|-1|max=5|inherited=3|bounds=1\n"
                                 "timer|t|2|id=1|total_ns=7|self_ns=7\n"));
}

static void a_window_knows_only_the_extremes_that_moved(void **state) {
  (void)state;
  const char *earlier = "hist|h|2|sum=101|min=1|max=100|buckets=1:1,96:1\n";
  assert_string_equal(difference("hist|h|3|sum=110|min=1|max=100|buckets=1:1,8:1,96:1\n", earlier),
                      dump_of(0, "hist|h|1|sum=9|min=8|max=11|buckets=8:1|bounds=1\n"));
  assert_string_equal(
      difference("hist|h|4|sum=303|min=1|max=200|buckets=1:1,2:1,96:1,192:1\n", earlier),
      dump_of(0, "hist|h|2|sum=202|min=2|max=200|buckets=2:1,192:1\n"));
}

static void a_later_snapshot_is_not_subtracted(void **state) {
  (void)state;
  assert_null(difference("timer|t|1|id=1\n", "timer|t|2|id=1\n"));
  assert_null(difference("hist|h|1|buckets=1:1\n", "hist|h|1|buckets=2:1\n"));
  assert_null(difference("", "count|a|1\n"));
  assert_null(difference("meta|stop_ns|1\n", "meta|stop_ns|2\n"));
}

static int compare_names(const void *left, const void *right) {
  const struct record *a = *(struct record *const *)left, *b = *(struct record *const *)right;
  return name_compare(a->name, a->name_length, b->name, b->name_length);
}

/* Otherwise nothing would be wrong, but sorting would quietly become slow. */
static void the_sort_keys_agree_with_the_order_of_names(void **state) {
  static const char alphabet[] = "1129-/:()a_~";
  struct profile *profile = read_text(dump_of(0, ""));
  unsigned seed = 1;
  for (int i = 0; i < 20000; i++) {
    char name[24] = "";
    for (int n = rand_r(&seed) % (int)sizeof name; n-- > 0;)
      name[n] = alphabet[(size_t)rand_r(&seed) % strlen(alphabet)];
    profile_record(profile, &(struct record_key){.kind = KIND_COUNT, .name = name});
  }
  name_sort(profile->records, profile->record_count, compare_names);
  for (size_t i = 1; i < profile->record_count; i++)
    if (compare_names(&profile->records[i - 1], &profile->records[i]) >= 0)
      fail_msg("'%s' is before '%s'", profile->records[i - 1]->name, profile->records[i]->name);
  dumps_release(state);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(order_does_not_matter),
      cmocka_unit_test(grouping_does_not_matter),
      cmocka_unit_test(filtering_commutes_with_merging),
      cmocka_unit_test(the_line_cache_equals_parsing),
      cmocka_unit_test(a_cut_dump_leaves_no_trace),
      cmocka_unit_test(spread_is_kept_as_integers),
      cmocka_unit_test(a_saturated_total_stays_so),
      cmocka_unit_test(sealing_makes_one_run_of_its_processes),
      cmocka_unit_test(subtraction_leaves_what_happened_between),
      cmocka_unit_test(a_window_knows_only_the_extremes_that_moved),
      cmocka_unit_test(a_later_snapshot_is_not_subtracted),
      cmocka_unit_test(the_sort_keys_agree_with_the_order_of_names),
  };
  return cmocka_run_group_tests(tests, NULL, dumps_release);
}
