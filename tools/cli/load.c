#include "cli/load.h"

#include "cli/message.h"
#include "display/notes.h"

_Noreturn static void fail_pattern(const char *option, const struct tally_pattern_error *error) {
  cli_fail("%s: line 1, column %zu: %s", option, error->offset + 1, error->cause);
}

void cli_parse_pattern(const char *option, struct tally_pattern **pattern, const char *text) {
  if (*pattern)
    cli_fail("%s is given twice; join the patterns with a comma", option);
  struct tally_pattern_error error;
  *pattern = tally_pattern_compile(text, &error);
  if (!*pattern)
    fail_pattern(option, &error);
}

void cli_parse_match(struct tally_pattern **pattern, const char *text) {
  cli_parse_pattern("--match", pattern, text);
}

struct input_list cli_list_inputs(const struct verb *verb, char **operands, int count,
                                  const char *output) {
  if (count <= 0)
    cli_fail_usage(verb, "no input: name a dump, a folder, @LIST, or - for standard input");
  struct input_list list = {.output = output};
  struct failure failure;
  for (int i = 0; i < count; i++)
    if (!input_list_add(&list, operands[i], &failure))
      cli_fail("%s", failure.text);
  return list;
}

struct profile cli_load(const struct verb *verb, char **operands, int count,
                        const struct input_hooks *hooks) {
  struct input_list list = cli_list_inputs(verb, operands, count, NULL);
  struct profile profile = {0};
  struct failure failure;
  if (!input_read(&profile, &list, hooks, &failure))
    cli_fail("%s", failure.text);
  input_list_free(&list);
  return profile;
}

void cli_say_unmatched(const struct tally_pattern *pattern) {
  if (tally_pattern_flaw(pattern))
    fail_pattern("--match", tally_pattern_flaw(pattern));
  cli_say("--match selects no record: nothing of such a name was instrumented");
}

bool cli_filter(struct profile *profile, const struct tally_pattern *pattern) {
  profile_filter(profile, pattern);
  if (!pattern || profile->record_count)
    return true;
  cli_say_unmatched(pattern);
  return false;
}

static void warn_if_loss(void *state, enum note_level level, const char *sentence) {
  (void)state;
  if (level == NOTE_LOSS)
    cli_say("warning: %s", sentence);
}

void cli_warn_of_losses(const struct profile *profile) {
  notes_describe(profile, warn_if_loss, NULL);
}
