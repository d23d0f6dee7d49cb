/* What every verb that reads dumps does with its operands and with the options that choose records.
 * Each fails by exiting. */
#ifndef TALLY_CLI_LOAD_H
#define TALLY_CLI_LOAD_H

#include "cli/verb.h"
#include "common/pattern_heap.h"
#include "io/input.h"
#include "profile/selection.h"
#include "query/fold.h"

enum {
  OPTION_MATCH = CLI_LONG_ONLY,
  OPTION_SOURCE_FILE,
  OPTION_FOLD,
  OPTION_EVENT_KEY,
  OPTION_FIRST_FREE
};
#define CLI_MATCH_OPTION {"match", OPTION_MATCH, "PATTERN", "only the records that PATTERN selects"}
#define CLI_FILE_OPTION                                                                            \
  {"file", OPTION_SOURCE_FILE, "PATTERN",                                                          \
   "only the records of the source files that PATTERN selects"}
#define CLI_FOLD_OPTION                                                                            \
  {"fold", OPTION_FOLD, "WHAT", "add up the instances of 'templates', or each 'file'"}
#define CLI_BY_OPTION                                                                              \
  {"by", OPTION_EVENT_KEY, "KEY", "add up events by this one key of their contexts"}

/* What those four options ask for. It starts as {0}. */
struct view {
  struct tally_pattern *match, *files;
  enum wildcards wildcards;
  struct folding folding;
};

/* Does it ask for more than a name can settle? */
static inline bool cli_view_needs_records(const struct view *view) {
  return view->files || view->folding.functions || view->folding.event_key;
}

/* Takes `optarg` if `key` is one of theirs, and returns whether it was. */
bool cli_take_view_option(struct view *view, int key);
/* Folds the profile, and finds the files of its records if the view needs them. */
void cli_fold(struct profile *profile, const struct view *view);
/* The same, and then drops what the view does not select. */
void cli_apply_view(struct profile *profile, const struct view *view);
/* The same for the sum of all inputs. If nothing is left, says so and returns false: a finding. */
bool cli_select(struct profile *profile, const struct view *view);
/* Fails if no context has the key of --by. */
void cli_check_event_key(const struct profile *profile, const struct view *view);
/* Says that the view selected nothing, or fails if that is because a pattern is malformed. */
void cli_say_unselected(const struct view *view);
void cli_free_view(struct view *view);

/* Each compiles an option's argument into `*pattern`, which must still be NULL. */
void cli_parse_pattern(const char *option, struct tally_pattern **pattern, const char *text);
void cli_parse_match(struct tally_pattern **pattern, const char *text);

/* `output` is the path that the command will write, or NULL; folders do not yield it. */
struct input_list cli_list_inputs(const struct verb *verb, char **operands, int count,
                                  const char *output);

/* The merge of the operands. `hooks` may be NULL. */
struct profile cli_load(const struct verb *verb, char **operands, int count,
                        const struct input_hooks *hooks);

/* Says that --match selected nothing, or fails if that is because it is malformed. */
void cli_say_unmatched(const struct tally_pattern *pattern);

/* For output that has no place for them: says on standard error what was lost or overflowed. */
void cli_warn_of_losses(const struct profile *profile);

#endif
