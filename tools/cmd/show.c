#include "cli/load.h"
#include "cli/message.h"
#include "cli/output.h"
#include "show/report.h"

extern const struct verb verb_show;

enum {
  OPTION_TOP = OPTION_FIRST_FREE,
  OPTION_ALL,
  OPTION_SORT,
  OPTION_MIN,
  OPTION_ZEROS,
  OPTION_STATIC,
  OPTION_RATE,
  OPTION_FLAT,
  OPTION_SINCE,
  OPTION_FULL_NAMES,
};

struct request {
  struct report_options report;
  struct view view;
  char *since;
};

static enum report_sort parse_sort(const char *text) {
  static const char *const keys[] = {"name", "value", NULL};
  return cli_parse_choice("--sort", text, keys) == 0 ? SORT_NAME : SORT_VALUE;
}

static void take_option(struct request *request, int key) {
  struct report_options *report = &request->report;
  if (cli_take_view_option(&request->view, key))
    return;
  if (key == OPTION_TOP)
    report->top = cli_parse_top(optarg);
  else if (key == OPTION_ALL)
    report->top = SIZE_MAX;
  else if (key == OPTION_SORT)
    report->sort = parse_sort(optarg);
  else if (key == OPTION_MIN)
    report->min_share = cli_parse_percentage("--min", optarg);
  else if (key == OPTION_SINCE)
    request->since = optarg;
  report->zeros |= key == OPTION_ZEROS;
  report->sites |= key == OPTION_STATIC;
  report->rate |= key == OPTION_RATE;
  report->flat |= key == OPTION_FLAT;
  report->full_names |= key == OPTION_FULL_NAMES;
}

static void subtract_snapshot(struct profile *profile, char *path) {
  struct profile earlier = cli_load(&verb_show, &path, 1, NULL);
  bool related = !earlier.start_ns || !profile->start_ns || earlier.start_ns == profile->start_ns;
  struct failure failure;
  if (!profile_subtract(profile, &earlier, &failure))
    cli_fail("%s is not an earlier snapshot: %s", path, failure.text);
  if (!related)
    cli_say("note: %s began at another time, so it is of another run or from before a reset", path);
  profile_free(&earlier);
}

static int run_show(int argc, char **argv) {
  struct request request = {0};
  for (int key; (key = cli_next_option(&verb_show, argc, argv)) != -1;)
    take_option(&request, key);
  request.report.match = request.view.match;
  request.report.files = request.view.files;
  request.report.event_key = request.view.folding.event_key;
  request.report.since = request.since != NULL;

  struct profile profile = cli_load(&verb_show, argv + optind, argc - optind, NULL);
  if (request.since)
    subtract_snapshot(&profile, request.since);
  if (request.report.rate && profile_wall_ns(&profile) <= 0)
    cli_fail("--rate needs to know the elapsed time, and these dumps do not give it");
  cli_check_event_key(&profile, &request.view);
  cli_fold(&profile, &request.view);
  struct output output = output_open(NULL);
  bool matched = report_write(output.stream, &profile, &request.report);
  output_close(&output);
  if (!matched)
    cli_say_unselected(&request.view);
  profile_free(&profile);
  cli_free_view(&request.view);
  return matched ? EXIT_DONE : EXIT_FINDING;
}

const struct verb verb_show = {
    .name = "show",
    .summary = "print the report",
    .synopsis = "FILE... [OPTION...]",
    .description =
        "A FILE is a dump, a live file, a log, a folder of dumps, - for standard input,\n"
        "or @LIST with a path a line. The largest rows of each rule's answer are shown,\n"
        "in about a screen.",
    .options =
        (const struct cli_option[]){
            CLI_MATCH_OPTION,
            CLI_FILE_OPTION,
            CLI_FOLD_OPTION,
            CLI_BY_OPTION,
            {"top", OPTION_TOP, "N", "the N largest records of each kind; the rest summed"},
            {"all", OPTION_ALL, NULL, "every row, however many"},
            {"sort", OPTION_SORT, "KEY", "order by value (the default) or by name"},
            {"min", OPTION_MIN, "PERCENT", "hide rows below this share of their group, as in 1%"},
            {"zeros", OPTION_ZEROS, NULL, "also what was instrumented but never reached"},
            {"static", OPTION_STATIC, NULL, "add the number of sites, and hits per site"},
            {"rate", OPTION_RATE, NULL, "add counts per second"},
            {"flat", OPTION_FLAT, NULL, "timers by their own time, instead of as a tree"},
            {"since", OPTION_SINCE, "OLD", "subtract an earlier snapshot"},
            {"full-names", OPTION_FULL_NAMES, NULL, "do not shorten the names of C++ functions"},
            {0}},
    .examples = "tally show all.tally\n"
                "tally show app.*.tally --match 'call/*' --top 10\n"
                "tally show all.tally --fold file --file 'src/*'\n"
                "tally show now.tally --since before.tally --rate",
    .run = run_show,
};
