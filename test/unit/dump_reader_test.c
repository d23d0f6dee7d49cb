#include "common/name.h"
#include "dumps.h"
#include "io/lines.h"
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void assert_refused(const char *bytes, size_t size, const char *start) {
  struct profile profile = {0};
  struct failure failure;
  if (input_read_memory(&profile, bytes, size, NULL, &failure))
    fail_msg("accepted '%.*s'", size < 500 ? (int)size : 500, bytes);
  if (strncmp(failure.text, start, strlen(start)) != 0)
    fail_msg("expected '%s', not '%s'", start, failure.text);
  profile_free(&profile);
}

static void assert_lines_refused(const char *lines, int line, const char *cause) {
  char *dump = dump_of(1, lines), *start = memory_format("memory:%d: %s", line + 2, cause);
  assert_refused(dump, strlen(dump), start);
  free(start);
}

/* The fourth dump of a program comes from the line cache, and the first is parsed. */
static void a_dump_cut_at_any_byte_is_refused_with_its_line(void **state) {
  (void)state;
  unsigned seed = 1;
  char *dump = random_dump(1, &seed, 0), *text = joined(joined(dump, dump), joined(dump, dump));
  size_t length = strlen(dump);
  int line = 1;
  for (size_t size = 0; size < 4 * length - 1; size++) {
    line += size > 1 && text[size - 2] == '\n';
    char start[32];
    snprintf(start, sizeof start, "memory:%d: ", line);
    if (size < length - 1 || size > 3 * length)
      assert_refused(text, size, start);
  }
}

static void ignore(void *state, const struct failure *failure) { (void)state, (void)failure; }

static void a_dump_behind_a_cut_one_survives(void **state) {
  (void)state;
  char *good = dump_of(1, "count|a|1\n");
  char *victim = dump_of(1, "meta|new|1\nfile|1|x.c\nrule|r|1\ncount|a|20|at=1:2|new=3\n");
  for (size_t size = strlen(victim) - 2; size > 0; size--) {
    victim[size] = '\0';
    char *text = joined(victim, good);
    assert_refused(text, strlen(text), "memory:");
    assert_string_equal(written(read_text_with(text, &(struct input_hooks){.skip = ignore})), good);
  }
}

static void a_malformed_line_is_refused_with_its_cause(void **state) {
  (void)state;
  static const struct {
    const char *lines;
    int line;
    const char *cause;
  } cases[] = {
      {"count|a\n", 1, "the value is missing"},
      {"count a 1\n", 1, "unknown kind of line 'count a 1' (tabs divide the columns)"},
      {"count|a|1.5\n", 1, "the value is '1.5', not an integer"},
      {"count|a|\n", 1, "the value is '', not an integer"},
      {"count|a|9223372036854775808\n", 1, "the value is 9223372036854775808, outside"},
      {"count|a|1|2\n", 1, "expected KEY=VALUE, not '2'"},
      {"count|a\\q|1\n", 1, "the name holds a backslash"},
      {"count|a\\x00|1\n", 1, "the name holds a backslash"},
      {"count|a|1|static=1|static=2\n", 1, "the field 'static' stands twice"},
      {"count|a|1|value.squares=-1\n", 1, "the value.squares is '-1'"},
      {"count|a|1|at=1:2\nfile|1|a.c\n", 1, "file 1 has not been defined"},
      {"file|1|a.c\nfile|1|b.c\n", 2, "file 1 is defined twice"},
      {"file|1|a.c\ncount|a|1|at=1\n", 2, "expected one location"},
      {"hist|h|2|buckets=1:1\n", 1, "the buckets hold 1 samples, but the count is 2"},
      {"hist|h|1|buckets=9:1\n", 1, "no bucket starts at 9 with split=2"},
      {"hist|h|0|split=0\n", 1, "the split is 0, outside 1 to 64"},
      {"hist|h|0\nhist|h|0|split=3\n", 2, "histogram 'h' cannot merge"},
      {"timer|t|1|id=1|parent=1\n", 1, "timer 1 has not been defined"},
      {"timer|t|-1|id=1\n", 1, "the value is -1, outside 0 to"},
      {"event|e|1|context=4\n", 1, "context 4 has not been defined"},
      {"event|e|1|real_sum=1,5\n", 1, "the real_sum is '1,5', not a number"},
      {"runs|1\n", 1, "the dump is cut short"},
      {"meter|m|1\n", 1, "unknown kind of line 'meter'"},
      {"end\ncount|a|1\n", 2, "expected another dump"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_lines_refused(cases[i].lines, cases[i].line, cases[i].cause);
  static const char with_nul[] = "tally-dump\t1\nruns\t1\ncount\ta\t1\0002\nend\n";
  assert_refused(with_nul, sizeof with_nul - 1, "memory:3: the line holds a NUL byte");
}

static void a_cached_line_still_needs_its_file(void **state) {
  (void)state;
  char *good = dump_of(1, "file|1|a.c\ncount|a|1|in=1:2\n");
  char *text = joined(joined(good, good), dump_of(1, "count|a|1|in=1:2\n"));
  assert_refused(text, strlen(text), "memory:13: file 1 has not been defined");
}

static void a_file_as_people_save_it_reads_the_same(void **state) {
  (void)state;
  char *clean = dump_of(1, "count|a|1\n");
  static const char *const variants[] = {
      "tally-dump|1\r\nruns|1\r\ncount|a|1\r\nend\r\n",
      "\xEF\xBB\xBFtally-dump|1\nruns|1\ncount|a|1\nend\n",
      "\n\ntally-dump|1\n \nruns|1\n\r\ncount|a|1\n||\nend\n\n",
      "tally-dump|1\nruns|1\ncount|a|1\nend",
      "\xEF\xBB\xBFtally-dump|1\r\nruns|1\r\ncount|a|1\r\nend",
      "tally-dump|1|new=1\nruns|1|new=1\nmeta|new|a|b\ncount|a|1|new=x|\nend|new=1\n",
  };
  for (size_t i = 0; i < COUNT_OF(variants); i++) {
    char *text = tabbed(variants[i]), *twice = joined(text, text);
    assert_string_equal(merged(text), clean);
    assert_string_equal(merged(joined(twice, twice)), dump_of(4, "count|a|4|value.squares=4\n"));
  }
}

static char *nested(const char *before_id, const char *before_parent, const char *rest, int depth) {
  char *lines = memory_new((size_t)depth, 64), *end = lines;
  for (int id = 1; id <= depth; id++)
    end += snprintf(end, 64, "%s%d%s%d%s\n", before_id, id, before_parent, id - 1, rest);
  char *kept = joined(lines, "");
  free(lines);
  return kept;
}

static char *counter_with_name_of(size_t length) {
  char *name = memset(memory_new(length + 1, 1), 'x', length);
  char *line = joined(joined("count|", name), "|1\n");
  free(name);
  return line;
}

static void limits_are_where_the_manual_says(void **state) {
  (void)state;
  read_text(dump_of(1, nested("timer|t|1|id=", "|parent=", "", 4096)));
  assert_lines_refused(nested("timer|t|1|id=", "|parent=", "", 4097), 4097, "timers nest deeper");
  read_text(dump_of(1, nested("context|", "|", "|k|v", 4096)));
  assert_lines_refused(nested("context|", "|", "|k|v", 4097), 4097, "contexts nest deeper");
  read_text(dump_of(1, counter_with_name_of(TALLY_MAX_NAME)));
  assert_lines_refused(counter_with_name_of(TALLY_MAX_NAME + 1), 1, "the name is longer");
  assert_lines_refused(counter_with_name_of(LINES_MAX_LENGTH + (1 << 20)), 0,
                       "the next line is longer");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_dump_cut_at_any_byte_is_refused_with_its_line),
      cmocka_unit_test(a_dump_behind_a_cut_one_survives),
      cmocka_unit_test(a_malformed_line_is_refused_with_its_cause),
      cmocka_unit_test(a_cached_line_still_needs_its_file),
      cmocka_unit_test(a_file_as_people_save_it_reads_the_same),
      cmocka_unit_test(limits_are_where_the_manual_says),
  };
  return cmocka_run_group_tests(tests, NULL, dumps_release);
}
