/* What every verb that reads dumps does with its operands and with --match. Each fails by exiting.
 */
#ifndef TALLY_CLI_LOAD_H
#define TALLY_CLI_LOAD_H

#include "cli/verb.h"
#include "common/pattern_heap.h"
#include "io/input.h"

enum { OPTION_MATCH = CLI_LONG_ONLY, OPTION_FIRST_FREE };
#define CLI_MATCH_OPTION {"match", OPTION_MATCH, "PATTERN", "only the records that PATTERN selects"}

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

/* Applies --match, if given. If nothing is left, says so and returns false: a finding. */
bool cli_filter(struct profile *profile, const struct tally_pattern *pattern);

/* For output that has no place for them: says on standard error what was lost or overflowed. */
void cli_warn_of_losses(const struct profile *profile);

#endif
