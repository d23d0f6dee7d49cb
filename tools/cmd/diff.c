#include "cli/load.h"
#include "cli/message.h"
#include "cli/output.h"
#include "display/notes.h"
#include "gate/formats.h"
#include "gate/losses.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern const struct verb verb_diff;

enum {
  OPTION_FAIL_ABOVE = OPTION_FIRST_FREE,
  OPTION_LIMITS,
  OPTION_TOTALS,
  OPTION_EVENT_SUMS,
  OPTION_ALLOW_MISSING,
  OPTION_FOLLOW_RENAMES,
  OPTION_REMOVED,
  OPTION_MIN_COUNT,
  OPTION_FORMAT,
  OPTION_TOP,
  OPTION_ALL,
  OPTION_PREFIX_MAP,
  OPTION_NO_SOURCE,
};

enum format { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_JSON, FORMAT_HTML };
static const char *const format_names[] = {"text", "markdown", "json", "html", NULL};

struct request {
  struct diff_options diff;
  struct tally_pattern *match, *removed;
  enum format format;
  const char *output;
  size_t top;
  struct source_options sources;
};

static void read_limits(struct limits *limits, const char *path) {
  if (limits->count)
    cli_fail_usage(&verb_diff, "--limits may be given only once");
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    cli_fail("%s: %s", path, strerror(errno));
  struct lines lines = {0};
  struct failure failure;
  lines_open(&lines, path, descriptor);
  if (!limits_read(limits, &lines, &failure))
    cli_fail("%s", failure.text);
  lines_free(&lines);
  close(descriptor);
}

static void take_option(struct request *request, int key) {
  struct diff_options *options = &request->diff;
  struct failure failure;
  switch (key) {
  case OPTION_MATCH:
    cli_parse_match(&request->match, optarg);
    options->match = request->match;
    break;
  case OPTION_FAIL_ABOVE:
    options->gate = true;
    options->threshold = cli_parse_percentage("--fail-above", optarg);
    break;
  case OPTION_LIMITS:
    read_limits(&options->limits, optarg);
    break;
  case OPTION_TOTALS:
    options->totals = true;
    break;
  case OPTION_EVENT_SUMS:
    options->event_sums = true;
    break;
  case OPTION_ALLOW_MISSING:
    options->allow_missing = true;
    break;
  case OPTION_FOLLOW_RENAMES:
    options->follow_renames = true;
    break;
  case OPTION_REMOVED:
    cli_parse_pattern("--removed", &request->removed, optarg);
    options->removed = request->removed;
    break;
  case OPTION_MIN_COUNT:
    options->min_count = cli_parse_count("--min-count", optarg);
    break;
  case OPTION_FORMAT:
    request->format = (enum format)cli_parse_choice("--format", optarg, format_names);
    break;
  case OPTION_PREFIX_MAP:
    if (!source_options_add_map(&request->sources, optarg, &failure))
      cli_fail("%s", failure.text);
    break;
  case OPTION_NO_SOURCE:
    request->sources.left_out = true;
    break;
  case 'o':
    request->output = optarg;
    break;
  default:
    request->top = key == OPTION_TOP ? cli_parse_top(optarg) : SIZE_MAX;
  }
}

/* What a side's dumps say about their own gaps. */
struct warnings {
  const char *path;
  struct remarks *notes; /* of a report that is read without standard error; else NULL */
};

static void warn_of_loss(void *state, enum note_level level, const char *sentence) {
  const struct warnings *warnings = state;
  if (level != NOTE_LOSS)
    return;
  cli_say("warning: %s: %s", warnings->path, sentence);
  if (warnings->notes)
    sentence_add(warnings->notes, "%s: %s", warnings->path, sentence);
}

static void write_report(const struct diff *diff, char *const paths[SIDES],
                         const struct request *request) {
  struct output output = output_open(request->output);
  switch (request->format) {
  case FORMAT_TEXT:
    diff_write_text(output.stream, diff, &request->diff, request->top);
    break;
  case FORMAT_MARKDOWN:
    diff_write_markdown(output.stream, diff, &request->diff, request->top);
    break;
  case FORMAT_JSON:
    diff_write_json(output.stream, diff, request->top);
    break;
  case FORMAT_HTML:
    diff_write_page(output.stream, diff, &request->diff, paths, &request->sources);
    break;
  }
  output_close(&output);
}

static int compare(struct profile profiles[SIDES], char *const paths[SIDES],
                   const struct request *request) {
  struct diff diff = diff_profiles(&profiles[BEFORE], &profiles[AFTER], &request->diff);
  for (int side = 0; side < SIDES; side++)
    notes_describe(
        &profiles[side], warn_of_loss,
        &(struct warnings){paths[side], request->format == FORMAT_TEXT ? NULL : &diff.notes});
  bool unmatched = request->match && !diff.pair_count;
  if (unmatched)
    cli_say_unmatched(request->match);
  else
    write_report(&diff, paths, request);
  int status = unmatched || diff_failed(&diff) ? EXIT_FINDING : EXIT_DONE;
  diff_free(&diff);
  return status;
}

static int run_diff(int argc, char **argv) {
  struct request request = {0};
  for (int key; (key = cli_next_option(&verb_diff, argc, argv)) != -1;)
    take_option(&request, key);
  if (argc - optind != SIDES)
    cli_fail_usage(&verb_diff,
                   "expected OLD and NEW; for many dumps a side, give a folder or @LIST");
  bool is_page = request.format == FORMAT_HTML;
  if (request.removed && !diff_guards_instrumentation(&request.diff))
    cli_fail("--removed goes only with a gate that has --allow-missing, --totals or --limits");
  if (!is_page && (request.sources.left_out || request.sources.prefix_map_count))
    cli_fail("--prefix-map and --no-source go only with --format html");
  if (is_page && request.top && request.top != SIZE_MAX)
    cli_fail("--top does not go with --format html, which holds every row");

  struct profile profiles[SIDES];
  for (int side = 0; side < SIDES; side++)
    profiles[side] = cli_load(&verb_diff, argv + optind + side, 1, NULL);
  int status = compare(profiles, argv + optind, &request);
  for (int side = 0; side < SIDES; side++)
    profile_free(&profiles[side]);
  limits_free(&request.diff.limits);
  free(request.sources.prefix_maps);
  tally_pattern_free(request.match);
  tally_pattern_free(request.removed);
  return status;
}

const struct verb verb_diff = {
    .name = "diff",
    .summary = "compare means per run, and gate on growth",
    .synopsis = "OLD NEW [--fail-above PERCENT] [--limits FILE] [OPTION...]",
    .description = "OLD and NEW are each a dump, a folder of dumps or @LIST. With several runs a\n"
                   "side, a change within the run-to-run spread is labelled noisy and never fails.",
    .options =
        (const struct cli_option[]){
            {"fail-above", OPTION_FAIL_ABOVE, "PERCENT",
             "exit 1 if a row grew by more, or vanished"},
            {"limits", OPTION_LIMITS, "FILE", "gate by a file of lines such as 'call/malloc 2%'"},
            {"totals", OPTION_TOTALS, NULL, "gate on the total of each family, not on its rows"},
            {"event-sums", OPTION_EVENT_SUMS, NULL,
             "gate the sums of events over several runs too"},
            {"allow-missing", OPTION_ALLOW_MISSING, NULL,
             "a record that has gone passes; lost instrumentation fails"},
            {"follow-renames", OPTION_FOLLOW_RENAMES, NULL,
             "pair records that were renamed or renumbered"},
            {"removed", OPTION_REMOVED, "PATTERN", "source files that left the program on purpose"},
            {"min-count", OPTION_MIN_COUNT, "N", "leave out records hit fewer than N times a run"},
            CLI_MATCH_OPTION,
            {"format", OPTION_FORMAT, "FORMAT", "text, markdown, json or html"},
            {"output", 'o', "FILE", "where to write; by default standard output"},
            {"top", OPTION_TOP, "N", "show the first N rows; the gate still covers all"},
            {"all", OPTION_ALL, NULL, "show every row that changed"},
            {"prefix-map", OPTION_PREFIX_MAP, "OLD=NEW", "html: sources in OLD are now in NEW"},
            {"no-source", OPTION_NO_SOURCE, NULL, "html: leave the source text out"},
            {0}},
    .examples = "tally diff old.tally new.tally\n"
                "tally diff old/ new/ --match 'call/malloc' --fail-above 5% --min-count 100\n"
                "tally diff old/ new/ --limits tally.limits --follow-renames --allow-missing",
    .run = run_diff,
};
