/* `tally on` and `tally off`. */
#include "cli/load.h"
#include "cli/message.h"
#include "image/switches.h"
#include "io/live_switch.h"

#include <string.h>

extern const struct verb verb_on, verb_off;

/* People leave out the start of a name, as in `parse` for `time/parse`. */
static void explain_no_match(const struct switch_request *request, const struct remarks *names) {
  const struct tally_pattern_error *flaw = tally_pattern_flaw(request->pattern);
  if (flaw)
    cli_fail("PATTERN: line 1, column %zu: %s", flaw->offset + 1, flaw->cause);
  if (names->count == 0) {
    cli_say("nothing in the program is on standby; build it with a rule such as 'time * standby'");
    return;
  }
  struct suggestion suggestion = {.typed = request->text};
  const char *longer = NULL;
  for (size_t i = 0; i < names->count; i++) {
    const char *name = names->items[i]->text, *rest = strchr(name, '/');
    suggestion_offer(&suggestion, name);
    if (rest && tally_pattern_matches_record(request->pattern, rest + 1))
      longer = name;
  }
  if (longer)
    cli_say("no record on standby matches '%s'; did you mean '%.*s/%s'?", request->text,
            (int)strcspn(longer, "/"), longer, request->text);
  else if (suggestion.nearest)
    cli_say("no record on standby matches '%s'; did you mean '%s'?", request->text,
            suggestion.nearest);
  else
    cli_say("no record on standby matches '%s'; their names are like '%s'", request->text,
            names->items[0]->text);
}

static int run(const struct verb *verb, int argc, char **argv) {
  bool quiet = false;
  while (cli_next_option(verb, argc, argv) != -1)
    quiet = true;
  if (argc - optind < 2)
    cli_fail_usage(verb, "%s", optind == argc ? "no PATTERN" : "no live file after the PATTERN");
  struct tally_pattern *pattern = NULL;
  cli_parse_pattern("PATTERN", &pattern, argv[optind]);
  struct switch_request request = {argv[optind], pattern, verb == &verb_on};
  struct input_list files = cli_list_inputs(verb, argv + optind + 1, argc - optind - 1, NULL);

  struct switch_result result = {0};
  struct failure failure;
  if (!live_switch(&files, &request, &result, &failure))
    cli_fail("%s", failure.text);
  if (result.forgotten)
    cli_say("warning: a pattern of %d bytes or more does not reach libraries that are loaded later",
            TALLY_REMEMBERED_PATTERN_SIZE);
  if (result.children_left_out)
    cli_say("warning: this leaves out %zu forked %s; name the folder to switch all",
            result.children_left_out, result.children_left_out == 1 ? "process" : "processes");
  if (result.selected == 0)
    explain_no_match(&request, &result.names);
  else if (!quiet)
    cli_say("switched %s %zu of %zu on standby, in %zu %s", verb->name, result.selected,
            result.names.count, result.processes, result.processes == 1 ? "process" : "processes");
  remarks_free(&result.names);
  input_list_free(&files);
  tally_pattern_free(pattern);
  return result.selected ? EXIT_DONE : EXIT_FINDING;
}

static int run_on(int argc, char **argv) { return run(&verb_on, argc, argv); }
static int run_off(int argc, char **argv) { return run(&verb_off, argc, argv); }

static const char description[] =
    "PATTERN selects among the records of rules that have the clause 'standby'. FILE is\n"
    "the live file of a program that runs with TALLY_LIVE=1, or a folder of them.";

static const struct cli_option options[] = {{"quiet", 'q', NULL, "do not say how many it switched"},
                                            {0}};

const struct verb verb_on = {
    .name = "on",
    .summary = "switch records on in a running program",
    .synopsis = "[OPTION...] PATTERN FILE...",
    .description = description,
    .options = options,
    .examples = "TALLY_LIVE=1 TALLY_FILE=server.tally ./server &\n"
                "tally on 'time/parse_*' server.tally",
    .run = run_on,
};

const struct verb verb_off = {
    .name = "off",
    .summary = "switch them off again, and keep their numbers",
    .synopsis = "[OPTION...] PATTERN FILE...",
    .description = description,
    .options = options,
    .examples = "tally off '*' server.tally",
    .run = run_off,
};
