#include "cli/load.h"
#include "cli/message.h"
#include "cli/output.h"
#include "display/notes.h"
#include "gate/changes.h"

extern const struct verb verb_diff;

enum { OPTION_FAIL_ABOVE = OPTION_FIRST_FREE, OPTION_MIN_COUNT, OPTION_TOP, OPTION_ALL };

struct request {
  struct diff_options diff;
  struct tally_pattern *match;
  size_t top;
};

static void take_option(struct request *request, int key) {
  if (key == OPTION_MATCH) {
    cli_parse_match(&request->match, optarg);
    request->diff.match = request->match;
  } else if (key == OPTION_FAIL_ABOVE) {
    request->diff.gate = true;
    request->diff.threshold = cli_parse_percentage("--fail-above", optarg);
  } else if (key == OPTION_MIN_COUNT) {
    request->diff.min_count = cli_parse_count("--min-count", optarg);
  } else {
    request->top = key == OPTION_TOP ? cli_parse_top(optarg) : SIZE_MAX;
  }
}

static void warn_of_loss(void *path, enum note_level level, const char *sentence) {
  if (level == NOTE_LOSS)
    cli_say("warning: %s: %s", (const char *)path, sentence);
}

static int compare(const struct profile profiles[SIDES], const struct request *request) {
  struct diff diff = diff_profiles(&profiles[BEFORE], &profiles[AFTER], &request->diff);
  bool unmatched = request->match && !diff.selected;
  if (unmatched) {
    cli_say_unmatched(request->match);
  } else {
    struct output output = output_open(NULL);
    changes_write(output.stream, &diff, &request->diff, request->top);
    output_close(&output);
  }
  int status = unmatched || diff.failures ? EXIT_FINDING : EXIT_DONE;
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

  struct profile profiles[SIDES];
  for (int side = 0; side < SIDES; side++) {
    profiles[side] = cli_load(&verb_diff, argv + optind + side, 1, NULL);
    notes_describe(&profiles[side], warn_of_loss, argv[optind + side]);
  }
  int status = compare(profiles, &request);
  for (int side = 0; side < SIDES; side++)
    profile_free(&profiles[side]);
  tally_pattern_free(request.match);
  return status;
}

const struct verb verb_diff = {
    .name = "diff",
    .summary = "compare means per run, and gate on growth",
    .synopsis = "OLD NEW [--fail-above PERCENT] [--min-count N] [OPTION...]",
    .description = "OLD and NEW are each a dump, a folder of dumps or @LIST. With several runs a\n"
                   "side, a change within the run-to-run spread is labelled noisy and never fails.",
    .options =
        (const struct cli_option[]){
            {"fail-above", OPTION_FAIL_ABOVE, "PERCENT",
             "exit 1 if a row grew by more, or vanished"},
            {"min-count", OPTION_MIN_COUNT, "N", "leave out records hit fewer than N times a run"},
            CLI_MATCH_OPTION,
            {"top", OPTION_TOP, "N", "show the first N rows; the gate still covers all"},
            {"all", OPTION_ALL, NULL, "show every row that changed"},
            {0}},
    .examples = "tally diff old.tally new.tally\n"
                "tally diff old/ new/ --match 'call/malloc' --fail-above 5% --min-count 100",
    .run = run_diff,
};
