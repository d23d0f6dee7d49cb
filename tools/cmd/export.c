#include "export/export.h"
#include "cli/load.h"
#include "cli/message.h"
#include "cli/output.h"
#include "io/gzip.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern const struct verb verb_export;

enum { OPTION_FORMAT = OPTION_FIRST_FREE, OPTION_WINDOWS, OPTION_PREFIX_MAP, OPTION_NO_SOURCE };

#define FORMAT_ADDRESS(name, help) &export_##name,
#define FORMAT_NAME(name, help) #name,
#define FORMAT_HELP(name, help) "\n  " #name help

static const struct export_format *const formats[] = {EXPORT_FORMATS(FORMAT_ADDRESS)};
static const char *const format_names[] = {EXPORT_FORMATS(FORMAT_NAME) NULL};

struct request {
  const struct export_format *format;
  struct view view;
  const char *path;
  struct export_job job;
};

static struct request parse(int argc, char **argv) {
  struct request request = {0};
  struct source_options *sources = &request.job.sources;
  struct failure failure;
  bool each_window = false;
  for (int key; (key = cli_next_option(&verb_export, argc, argv)) != -1;) {
    if (cli_take_view_option(&request.view, key))
      continue;
    if (key == OPTION_FORMAT)
      request.format = formats[cli_parse_choice("--format", optarg, format_names)];
    else if (key == 'o')
      request.path = optarg;
    else if (key == OPTION_WINDOWS)
      each_window = true;
    else if (key == OPTION_NO_SOURCE)
      sources->left_out = true;
    else if (!source_options_add_map(sources, optarg, &failure))
      cli_fail("%s", failure.text);
  }
  if (!request.format)
    cli_fail_usage(&verb_export, "no --format");
  if ((sources->left_out || sources->prefix_map_count) && request.format != &export_html)
    cli_fail("--prefix-map and --no-source go only with --format html");
  if (each_window && request.format != &export_csv)
    cli_fail("--windows goes only with --format csv; html and sqlite always hold the windows");
  if (each_window)
    request.format = &export_csv_windows;
  return request;
}

static bool pass_occurrence(void *state, const struct occurrence *occurrence,
                            struct failure *failure) {
  struct request *request = state;
  const struct view *view = &request->view;
  if (cli_view_needs_records(view))
    cli_fail(
        "--file, --fold and --by go with sums, and %s has each event of a log; merge the log first",
        request->format->name);
  if (view->match && !name_matches(view->match, occurrence->name, view->wildcards))
    return true;
  return request->format->occur(&request->job, occurrence, failure);
}

static bool pass_part(void *state, struct profile *part, struct failure *failure) {
  struct request *request = state;
  const struct export_format *format = request->format;
  bool is_plotted = format->plots_windows && part->window;
  if (!is_plotted && !format->visit)
    return true;
  /* The part itself stays whole, since a format may still hold its contexts. */
  struct profile selected = {0};
  if (request->view.match || cli_view_needs_records(&request->view)) {
    profile_copy(&selected, part, ~0U);
    cli_apply_view(&selected, &request->view);
    part = &selected;
  }
  if (is_plotted)
    timeline_add(&request->job.windows, part);
  bool passed = !format->visit || format->visit(&request->job, part, failure);
  profile_free(&selected);
  return passed;
}

static char *title_of(const struct input_list *inputs) {
  const char *first = basename(inputs->paths[0]);
  if (inputs->count > 1)
    return memory_format("%s and %zu more", first, inputs->count - 1);
  return memory_copy_text(strcmp(first, "-") == 0 ? "standard input" : first);
}

static struct output open_output(const struct request *request) {
  const struct export_format *format = request->format;
  if (format->needs_path && request->path && gzip_is_named(request->path))
    cli_fail("%s cannot be written compressed; name a file without .gz", format->name);
  /* pprof's format is gzip already. */
  struct output output =
      (format == &export_pprof ? output_open_verbatim : output_open)(request->path);
  if (format->needs_path && !output.temporary)
    cli_fail("%s must be written to a regular file; name one with -o", format->name);
  if (format->binary && isatty(fileno(output.stream)))
    cli_fail("%s is not text; name a file with -o, or redirect the output", format->name);
  return output;
}

static int run_export(int argc, char **argv) {
  struct request request = parse(argc, argv);
  const struct export_format *format = request.format;
  struct input_list inputs =
      cli_list_inputs(&verb_export, argv + optind, argc - optind, request.path);
  struct output output = open_output(&request);
  struct export_job *job = &request.job;
  char *title = title_of(&inputs);
  job->title = title;
  job->stream = output.stream;
  job->path = output.temporary;
  void *state = job->state = memory_new(1, format->state_size);

  struct input_hooks hooks = {.state = &request,
                              .occur = format->occur ? pass_occurrence : NULL,
                              .visit = format->visit || format->plots_windows ? pass_part : NULL};
  struct profile profile = {0};
  struct failure failure;
  if ((format->begin && !format->begin(job, &failure)) ||
      !input_read(&profile, &inputs, &hooks, &failure))
    cli_fail("%s", failure.text);
  bool matched = cli_select(&profile, &request.view);
  profile_sort(&profile);
  if (format->finish && !format->finish(job, &profile, &failure))
    cli_fail("%s", failure.text);
  output_close(&output);
  cli_warn_of_losses(&profile);
  if (job->warning)
    cli_say("warning: %s", job->warning);

  free(state);
  free(title);
  free(job->sources.prefix_maps);
  timeline_free(&job->windows);
  input_list_free(&inputs);
  profile_free(&profile);
  cli_free_view(&request.view);
  return matched ? EXIT_DONE : EXIT_FINDING;
}

const struct verb verb_export = {
    .name = "export",
    .summary = "write a web page, or another tool's format",
    .synopsis = "--format F FILE... [-o OUT] [OPTION...]",
    .description = "Formats:" EXPORT_FORMATS(FORMAT_HELP),
    .options =
        (const struct cli_option[]){
            {"format", OPTION_FORMAT, "F", "one of the formats above"},
            {"output", 'o', "OUT", "where to write (default: standard output)"},
            CLI_MATCH_OPTION,
            CLI_FILE_OPTION,
            CLI_FOLD_OPTION,
            CLI_BY_OPTION,
            {"windows", OPTION_WINDOWS, NULL, "csv: rows for each window, not for their sum"},
            {"prefix-map", OPTION_PREFIX_MAP, "OLD=NEW", "html: sources in OLD are now in NEW"},
            {"no-source", OPTION_NO_SOURCE, NULL, "html: leave the source text out"},
            {0},
        },
    .examples = "tally export --format html all.tally -o report.html\n"
                "tally export --format json all.tally\n"
                "tally export --format folded all.tally | flamegraph.pl > flame.svg\n"
                "tally export --format sqlite events.log -o events.db",
    .run = run_export,
};
