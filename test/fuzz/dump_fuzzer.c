/* The input is a file of dumps, sound or not. Besides crashes in reading, reporting and comparing,
 * this looks for a line cache that differs from parsing, and for output that does not read back. */
#include "gate/formats.h"
#include "io/dump.h"
#include "show/report.h"

#include <stdlib.h>
#include <string.h>

static void require(bool property) {
  if (!property)
    abort();
}

static void ignore(void *state, const struct failure *failure) { (void)state, (void)failure; }

/* With a visitor, every line is parsed. */
static bool keep_first(void *first, struct profile *dump, struct failure *failure) {
  return ((struct profile *)first)->record_count || profile_merge(first, dump, failure);
}

static char *written(struct profile *profile) {
  char *text = NULL;
  size_t size = 0;
  FILE *stream = open_memstream(&text, &size);
  dump_write(stream, profile);
  fclose(stream);
  return text;
}

static void require_same(const char *text, struct profile *profile) {
  char *other = written(profile);
  /* Where a total saturates depends on the order of adding. */
  require(strcmp(text, other) == 0 || strstr(text, "overflow=1") || strstr(other, "overflow=1"));
  free(other);
}

static void require_round_trip(const char *text) {
  struct profile again = {0};
  struct failure failure;
  require(input_read_memory(&again, text, strlen(text), NULL, &failure));
  require_same(text, &again);
  profile_free(&again);
}

static void report_on(struct profile *profile, const struct profile *first, size_t variant) {
  static FILE *nowhere;
  if (!nowhere) {
    nowhere = fopen("/dev/null", "w");
    setenv("COLUMNS", "50", 1);
  }
  struct report_options options = {
      .top = variant % 3, .flat = variant & 4, .sites = variant & 8, .rate = variant & 16};
  report_write(nowhere, profile, &options);
  struct diff_options gate = {.gate = true,
                              .follow_renames = variant & 1,
                              .allow_missing = variant & 2,
                              .totals = variant & 4};
  struct diff diff = diff_profiles(first, profile, &gate);
  size_t records = 0;
  for (size_t i = 0; i < diff.pair_count; i++)
    records += !!diff.pairs[i].records[BEFORE] + !!diff.pairs[i].records[AFTER];
  require(records == first->record_count + profile->record_count);
  diff_write_text(nowhere, &diff, &gate, 0);
  diff_write_markdown(nowhere, &diff, &gate, 0);
  diff_write_json(nowhere, &diff, 0);
  diff_write_page(nowhere, &diff, &gate, (char *[]){"old", "new"},
                  &(struct source_options){.left_out = true});
  diff_free(&diff);
  struct failure failure;
  if (profile_subtract(profile, first, &failure))
    report_write(nowhere, profile, &options);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct profile cached = {0}, parsed = {0}, first = {0};
  struct input_hooks caching = {.skip = ignore};
  struct input_hooks parsing = {.state = &first, .skip = ignore, .visit = keep_first};
  struct failure failure;
  bool read = input_read_memory(&cached, (const char *)data, size, &caching, &failure);
  require(read == input_read_memory(&parsed, (const char *)data, size, &parsing, &failure));
  if (read) {
    char *text = written(&cached);
    require_same(text, &parsed);
    require_round_trip(text);
    free(text);
    report_on(&cached, &first, size);
  }
  profile_free(&cached);
  profile_free(&parsed);
  profile_free(&first);
  return 0;
}
