#include "cli/clock.h"
#include "cli/load.h"
#include "cli/message.h"
#include "cli/output.h"
#include "io/dump.h"
#include "run/folder.h"
#include "run/relay.h"
#include "run/running_total.h"
#include "run/watch.h"
#include "show/report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
  OPTION_WARMUP = OPTION_FIRST_FREE,
  OPTION_EVERY,
  OPTION_BETWEEN,
  OPTION_ADD,
  OPTION_ALL,
  OPTION_ON
};
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

struct request {
  const char *output;
  int64_t runs;
  bool quiet, all, add;
  struct schedule schedule;
  struct tally_pattern *match, *on;
  char **command;
};

extern const struct verb verb_run;

static const char *parse_marker(const char *text) {
  if (!text || !*text || strcmp(text, "--") == 0)
    cli_fail_usage(&verb_run, "--between needs two texts, START and END");
  if (strlen(text) > RELAY_MAX_MARKER)
    cli_fail("a text of --between is longer than %d bytes", RELAY_MAX_MARKER);
  return text;
}

static struct request parse(int argc, char **argv) {
  struct request request = {.runs = 1};
  struct schedule *schedule = &request.schedule;
  for (int key; (key = cli_next_option(&verb_run, argc, argv)) != -1;) {
    if (key == 'o') {
      request.output = optarg;
    } else if (key == 'n') {
      request.runs = cli_parse_count("--runs", optarg);
    } else if (key == 'q') {
      request.quiet = true;
    } else if (key == OPTION_ALL) {
      request.all = true;
    } else if (key == OPTION_ADD) {
      request.add = true;
    } else if (key == OPTION_ON) {
      cli_parse_pattern("--on", &request.on, optarg);
      if (setenv("TALLY_ON", optarg, true) != 0)
        memory_exhausted();
    } else if (key == OPTION_WARMUP) {
      schedule->warmup_ns = cli_parse_duration("--warmup", optarg, 0);
    } else if (key == OPTION_EVERY) {
      schedule->every_ns = cli_parse_duration("--every", optarg, NS_PER_MS);
    } else if (key == OPTION_BETWEEN) {
      schedule->start_text = parse_marker(optarg);
      schedule->end_text = parse_marker(argv[optind]);
      optind++;
    } else {
      cli_parse_match(&request.match, optarg);
    }
  }
  if (request.runs < 1)
    cli_fail("--runs must be at least 1");
  if (request.add && (!request.output || strcmp(request.output, "-") == 0))
    cli_fail_usage(&verb_run, "--add needs -o FILE, the file to add to");
  if (request.add && schedule->every_ns)
    cli_fail("--add keeps one sum of all runs, so it cannot keep the windows of --every");
  if (optind == argc)
    cli_fail_usage(&verb_run, "no command to run");
  request.command = argv + optind;
  return request;
}

static void explain_empty_run(const struct request *request, int64_t run) {
  if (request->schedule.start_text)
    cli_say("run %" PRId64 " is left out: it opened no window with '%s'", run,
            request->schedule.start_text);
  else
    cli_say("run %" PRId64 " is left out: nothing was recorded after its warm-up", run);
}

/* Repeats the command until it fails or is interrupted. Returns 0, or why it could not start. */
static int record_runs(const struct request *request, struct child *child,
                       struct recording *recording) {
  for (int64_t run = 1; run <= request->runs; run++) {
    folder_create();
    int error = watch_run(request->command, &request->schedule, child, recording);
    if (error)
      return error;
    if (!recording_end_run(recording) && recording->found_process && !recording->failed)
      explain_empty_run(request, run);
    folder_remove();
    child_attend(child);
    if (run < request->runs && (child->status != 0 || child->interruptions || recording->failed)) {
      cli_say("stopped after run %" PRId64 " of %" PRId64, run, request->runs);
      break;
    }
  }
  return 0;
}

static void check_on(const struct tally_pattern *on, const struct standbys *standbys) {
  for (size_t i = 0; i < standbys->count; i++)
    if (tally_pattern_matches_record(on, standbys->items[i]->name))
      return;
  if (standbys->count)
    cli_say("--on selects no record on standby; their names are like '%s'",
            standbys->items[0]->name);
  else
    cli_say("--on had nothing to switch: no rule with the clause 'standby' chose a site");
}

static void show(const struct request *request, struct profile *profile) {
  struct report_options options = {.match = request->match, .top = request->all ? SIZE_MAX : 0};
  if (!report_write(stderr, profile, &options))
    cli_say_unmatched(request->match);
}

static int run(int argc, char **argv) {
  struct request request = parse(argc, argv);
  struct recording recording = {0};
  struct output output = {0};
  if (request.output) {
    struct sigaction given; /* the command inherits an ignored signal */
    sigaction(SIGPIPE, NULL, &given);
    if (request.add)
      running_total_check(request.output);
    else
      output = output_open(request.output);
    if (given.sa_handler == SIG_IGN)
      sigaction(SIGPIPE, &given, NULL);
    if (request.schedule.every_ns || request.schedule.start_text)
      recording.windows = output.stream;
  }
  struct child child = child_prepare();
  int error = record_runs(&request, &child, &recording);
  if (error) {
    cli_say("cannot run %s: %s", request.command[0], strerror(error));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
  }
  if (recording.failed)
    cli_fail("%s", recording.failure.text);
  if (!recording.found_process && recording.lost_process)
    cli_say("an instrumented program ran, but its counts could not be gathered: it is set-user-ID, "
            "was given another TALLY_FILE, or could not write to the run's folder");
  else if (!recording.found_process)
    cli_say("no instrumented program ran; build one with 'tally cc --rules=RULES'");

  bool recorded = recording.found_process && recording.total.runs > 0;
  if (request.add && recorded)
    running_total_add(request.output, &recording.total, &child);
  if (output.stream && recorded && !recording.windows)
    dump_write(output.stream, &recording.total);
  if (output.stream && recorded)
    output_close(&output);
  else if (output.stream)
    output_abandon(&output);
  if (recorded && request.on)
    check_on(request.on, &recording.total.standbys);
  if (recorded && !request.quiet)
    show(&request, &recording.total);
  return child_pass_on_status(&child);
}

const struct verb verb_run = {
    .name = "run",
    .summary = "run a command, gather the counts of all its processes, and show them",
    .synopsis = "[OPTION...] -- COMMAND [ARGUMENT...]",
    .description = "The report goes to standard error. Signals, the standard streams and the exit\n"
                   "status are passed on. TIME is a number with ms, s, m or h.",
    .options =
        (const struct cli_option[]){
            {"output", 'o', "PATH", "keep the dump, or a dump for each window, in PATH"},
            {"add", OPTION_ADD, NULL, "merge the runs into PATH, instead of replacing it"},
            {"runs", 'n', "RUNS", "repeat the command, until it fails"},
            {"on", OPTION_ON, "PATTERN", "start with these records of 'standby' rules switched on"},
            {"warmup", OPTION_WARMUP, "TIME", "leave out the start of each run"},
            {"every", OPTION_EVERY, "TIME", "record windows of this length"},
            {"between", OPTION_BETWEEN, "START END", "record from each START in the output to END"},
            {"match", OPTION_MATCH, "PATTERN", "show only the records that PATTERN selects"},
            {"all", OPTION_ALL, NULL, "show every row, however many"},
            {"quiet", 'q', NULL, "show no report"},
            {0},
        },
    .examples = "tally run -- ./app input.txt\n"
                "tally run -n 10 -o before.tally -- ./app\n"
                "tally run --add -o suite.tally.gz -- ./test_parser\n"
                "tally run --warmup 5s --every 1s -o server.tally -- ./server\n"
                "tally run --between 'round begins' 'round ends' -- ./bench",
    .runs_command = true,
    .run = run,
};
