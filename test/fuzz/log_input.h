/* What the fuzzers of logs and of .ev files both require of an input that is accepted. */
#ifndef TALLY_FUZZ_LOG_INPUT_H
#define TALLY_FUZZ_LOG_INPUT_H

#include "io/dump.h"
#include "profile/occurrence.h"

#include <stdlib.h>
#include <string.h>

static void require(bool property) {
  if (!property)
    abort();
}

static bool count_event(void *events, const struct occurrence *occurrence,
                        struct failure *failure) {
  (void)failure;
  *(int64_t *)events += occurrence->kind == KIND_EVENT;
  return true;
}

static void pass_over(void *state, const struct failure *failure) {
  (void)state;
  require(failure->text[0]);
}

static int64_t events_in(const struct profile *profile) {
  int64_t events = 0;
  for (size_t i = 0; i < profile->record_count; i++)
    if (profile->records[i]->kind == KIND_EVENT)
      events += profile->records[i]->number.value;
  return events;
}

/* `start` makes the format known. The sums must hold every event, and be a valid dump. */
static void check_log(const char *start, const uint8_t *data, size_t size) {
  size_t start_size = strlen(start);
  char *input = memory_new(start_size + size + 1, 1);
  memcpy(stpcpy(input, start), data, size);
  struct profile profile = {0};
  struct failure failure;
  int64_t events = 0;
  struct input_hooks hooks = {.state = &events, .occur = count_event};
  if (input_read_memory(&profile, input, start_size + size, &hooks, &failure)) {
    char *dump = NULL;
    size_t dump_size = 0;
    FILE *stream = open_memstream(&dump, &dump_size);
    dump_write(stream, &profile);
    fclose(stream);
    profile_free(&profile);
    require(input_read_memory(&profile, dump, dump_size, NULL, &failure));
    require(events_in(&profile) == events);
    free(dump);
  } else {
    hooks.skip = pass_over;
    require(input_read_memory(NULL, input, start_size + size, &hooks, &failure));
  }
  profile_free(&profile);
  free(input);
}

#endif
