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

bool cli_take_view_option(struct view *view, int key) {
  static const char *const folds[] = {"templates", "file", NULL};
  if (key == OPTION_MATCH)
    cli_parse_match(&view->match, optarg);
  else if (key == OPTION_SOURCE_FILE)
    cli_parse_pattern("--file", &view->files, optarg);
  else if (key == OPTION_FOLD)
    view->folding.functions =
        cli_parse_choice("--fold", optarg, folds) ? FOLD_FILES : FOLD_TEMPLATES;
  else if (key == OPTION_EVENT_KEY && view->folding.event_key)
    cli_fail("--by is given twice; it takes one key");
  else if (key == OPTION_EVENT_KEY)
    view->folding.event_key = optarg;
  else
    return false;
  return true;
}

void cli_fold(struct profile *profile, const struct view *view) {
  struct failure failure;
  if (view->files)
    profile_infer_files(profile);
  if (!profile_fold(profile, &view->folding, &failure))
    cli_fail("--fold: %s", failure.text);
}

void cli_apply_view(struct profile *profile, const struct view *view) {
  cli_fold(profile, view);
  profile_filter(profile, &(struct selection){view->match, view->files, view->wildcards});
}

void cli_check_event_key(const struct profile *profile, const struct view *view) {
  enum { MOST_NAMED = 16 };
  if (!view->folding.event_key)
    return;
  struct remarks keys = {0};
  for (size_t i = 0; i < profile->context_count; i++)
    remarks_add(&keys, profile->contexts[i]->key);
  if (keys.count == 0)
    cli_fail("--by: these dumps have no contexts; a 'context' rule or tally_push opens one");
  const char *choices[MOST_NAMED + 1] = {0};
  for (size_t i = 0; i < keys.count && i < MOST_NAMED; i++)
    choices[i] = keys.items[i]->text;
  if (!remarks_find(&keys, view->folding.event_key))
    cli_parse_choice("--by", view->folding.event_key, choices);
  remarks_free(&keys);
}

void cli_say_unselected(const struct view *view) {
  if (!view->files) {
    cli_say_unmatched(view->match);
    return;
  }
  if (tally_pattern_flaw(view->files))
    fail_pattern("--file", tally_pattern_flaw(view->files));
  cli_say("no record%s is of a file that --file selects; records know their files if the program "
          "is compiled with -g",
          view->match ? " that --match selects" : "");
}

bool cli_select(struct profile *profile, const struct view *view) {
  cli_check_event_key(profile, view);
  cli_apply_view(profile, view);
  if (profile->record_count || !(view->match || view->files))
    return true;
  cli_say_unselected(view);
  return false;
}

void cli_free_view(struct view *view) {
  tally_pattern_free(view->match);
  tally_pattern_free(view->files);
}

static void warn_if_loss(void *state, enum note_level level, const char *sentence) {
  (void)state;
  if (level == NOTE_LOSS)
    cli_say("warning: %s", sentence);
}

void cli_warn_of_losses(const struct profile *profile) {
  notes_describe(profile, warn_if_loss, NULL);
}
