#include "cli/load.h"
#include "cli/message.h"
#include "cli/output.h"
#include "render/json.h"

extern const struct verb verb_export;

enum { OPTION_FORMAT = OPTION_FIRST_FREE };

static const struct format {
  const char *name;
  void (*write)(FILE *stream, struct profile *profile);
} formats[] = {
    {"json", json_write},
};
enum { FORMATS = sizeof formats / sizeof *formats };

static const struct format *parse_format(const char *name) {
  const char *names[FORMATS + 1] = {0};
  for (size_t i = 0; i < FORMATS; i++)
    names[i] = formats[i].name;
  return &formats[cli_parse_choice("--format", name, names)];
}

static int run_export(int argc, char **argv) {
  struct tally_pattern *match = NULL;
  const struct format *format = NULL;
  const char *path = NULL;
  for (int key; (key = cli_next_option(&verb_export, argc, argv)) != -1;) {
    if (key == OPTION_MATCH)
      cli_parse_match(&match, optarg);
    else if (key == OPTION_FORMAT)
      format = parse_format(optarg);
    else
      path = optarg;
  }
  if (!format)
    cli_fail_usage(&verb_export, "no --format");
  struct profile profile = cli_load(&verb_export, argv + optind, argc - optind, NULL);
  bool matched = cli_filter(&profile, match);
  struct output output = output_open(path);
  format->write(output.stream, &profile);
  output_close(&output);
  cli_warn_of_losses(&profile);
  profile_free(&profile);
  tally_pattern_free(match);
  return matched ? EXIT_DONE : EXIT_FINDING;
}

const struct verb verb_export = {
    .name = "export",
    .summary = "write dumps in another tool's format",
    .synopsis = "--format F FILE... [-o OUT] [--match PATTERN]",
    .options = (const struct cli_option[]){{"format", OPTION_FORMAT, "F", "json"},
                                           {"output", 'o', "OUT", "where to write"},
                                           CLI_MATCH_OPTION,
                                           {0}},
    .examples = "tally export --format json all.tally",
    .run = run_export,
};
