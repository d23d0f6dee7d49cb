#include "cli/clock.h"
#include "cli/load.h"
#include "cli/message.h"
#include "cli/output.h"
#include "io/dump.h"

#include <unistd.h>

extern const struct verb verb_merge;

enum { OPTION_SKIP_BAD = OPTION_FIRST_FREE };
enum { QUIET_MS = 500, REDRAW_MS = 100 };

struct progress {
  int64_t next_draw;
  bool drawn;
  size_t skipped;
};

static void erase_progress(struct progress *progress) {
  if (progress->drawn)
    fputs("\r\033[K", stderr);
  progress->drawn = false;
}

static void draw_progress(void *state, size_t files_done, size_t files) {
  struct progress *progress = state;
  if (clock_now() < progress->next_draw)
    return;
  progress->next_draw = clock_now() + REDRAW_MS * NS_PER_MS;
  progress->drawn = true;
  fprintf(stderr, "\rmerging: %zu of %zu files (%zu%%)", files_done, files,
          100 * files_done / files);
}

static void report_skipped(void *state, const struct failure *failure) {
  struct progress *progress = state;
  erase_progress(progress);
  progress->skipped++;
  cli_say("skipped %s", failure->text);
}

static bool is_empty(const struct profile *profile) {
  return !profile->runs && !profile->record_count && !profile->rules.count;
}

static struct profile read_inputs(const struct input_list *inputs, bool skip_bad) {
  struct progress progress = {.next_draw = clock_now() + QUIET_MS * NS_PER_MS};
  struct input_hooks hooks = {.state = &progress,
                              .skip = skip_bad ? report_skipped : NULL,
                              .progress = isatty(STDERR_FILENO) ? draw_progress : NULL};
  struct profile profile = {0};
  struct failure failure;
  bool read = input_read(&profile, inputs, &hooks, &failure);
  erase_progress(&progress);
  if (!read)
    cli_fail("%s", failure.text);
  if (progress.skipped && is_empty(&profile))
    cli_fail("no input could be read");
  profile_add_note(&profile, "skipped-input", (int64_t)progress.skipped);
  return profile;
}

static int run_merge(int argc, char **argv) {
  struct view view = {0};
  const char *path = NULL;
  bool skip_bad = false;
  for (int key; (key = cli_next_option(&verb_merge, argc, argv)) != -1;) {
    if (key == OPTION_SKIP_BAD)
      skip_bad = true;
    else if (!cli_take_view_option(&view, key))
      path = optarg;
  }
  if (!path)
    cli_fail_usage(&verb_merge, "no output: give -o FILE, or -o - for standard output");

  struct input_list inputs = cli_list_inputs(&verb_merge, argv + optind, argc - optind, path);
  /* Opened first, so that a wrong path is not found after minutes of reading. */
  struct output output = output_open(path);
  struct profile profile = read_inputs(&inputs, skip_bad);
  bool matched = cli_select(&profile, &view);
  dump_write(output.stream, &profile);
  output_close(&output);
  cli_warn_of_losses(&profile);

  profile_free(&profile);
  input_list_free(&inputs);
  cli_free_view(&view);
  return matched ? EXIT_DONE : EXIT_FINDING;
}

const struct verb verb_merge = {
    .name = "merge",
    .summary = "add dumps up into one",
    .synopsis = "FILE... -o OUT [OPTION...]",
    .description =
        "A FILE is a dump, a live file, a log, a folder of dumps, - for standard input,\n"
        "or @LIST with a path a line. OUT is replaced only if all goes well.",
    .options =
        (const struct cli_option[]){
            {"output", 'o', "OUT", "where to write; - is standard output"},
            CLI_MATCH_OPTION,
            CLI_FILE_OPTION,
            CLI_FOLD_OPTION,
            CLI_BY_OPTION,
            {"skip-bad", OPTION_SKIP_BAD, NULL, "leave out damaged dumps, and note that in OUT"},
            {0}},
    .examples = "tally merge app.*.tally -o all.tally\n"
                "tally merge dumps/ --match 'entry/parse_*' --skip-bad -o parser.tally\n"
                "cat *.tally | tally merge - -o -",
    .run = run_merge,
};
