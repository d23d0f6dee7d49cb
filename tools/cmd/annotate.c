#include "annotate/listing.h"
#include "cli/load.h"
#include "cli/message.h"
#include "cli/output.h"

enum { OPTION_PREFIX_MAP = OPTION_FIRST_FREE };

struct request {
  struct view view;
  struct tally_pattern *files;
  struct source_options sources;
  size_t context;
};

extern const struct verb verb_annotate;

static struct request parse(int argc, char **argv) {
  struct request request = {.view.wildcards = WILDCARDS_SEE_ALL_SPELLINGS, .context = SIZE_MAX};
  struct failure failure;
  for (int key; (key = cli_next_option(&verb_annotate, argc, argv)) != -1;) {
    if (key == OPTION_MATCH)
      cli_parse_match(&request.view.match, optarg);
    else if (key == OPTION_SOURCE_FILE)
      cli_parse_pattern("--file", &request.files, optarg);
    else if (key == 'C')
      request.context = (size_t)cli_parse_count("--context", optarg);
    else if (!source_options_add_map(&request.sources, optarg, &failure))
      cli_fail("%s", failure.text);
  }
  return request;
}

/* Returns how many files it printed. */
static size_t write_files(const struct request *request, struct profile *profile) {
  struct output output = output_open(NULL);
  struct terminal terminal = terminal_of(output.stream);
  struct annotation annotation = annotation_build(profile);
  size_t printed = 0;
  for (size_t i = 0; i < annotation.file_count; i++) {
    const struct marked_file *file = &annotation.files[i];
    if (file->mark_count == 0 ||
        (request->files && !tally_pattern_matches_file(request->files, file->path)))
      continue;
    if (printed++ > 0)
      fputc('\n', output.stream);
    struct source_text text = source_text_read(file->path, &request->sources);
    const char *warning = text.problem ? text.problem : annotation_warning(profile, file, &text);
    listing_write(&terminal, file, &text, warning, request->context);
    source_text_free(&text);
  }
  annotation_free(&annotation);
  output_close(&output);
  return printed;
}

static int run(int argc, char **argv) {
  struct request request = parse(argc, argv);
  struct profile profile = cli_load(&verb_annotate, argv + optind, argc - optind, NULL);
  cli_warn_of_losses(&profile);
  if (!cli_select(&profile, &request.view))
    return EXIT_FINDING;
  if (write_files(&request, &profile) > 0)
    return EXIT_DONE;
  cli_say(request.files ? "no file that --file selects has counts"
                        : "no count has a source line; compile with -g, and count points that have "
                          "one site, such as entry:, loop: and branch:");
  return EXIT_FINDING;
}

const struct verb verb_annotate = {
    .name = "annotate",
    .summary = "print source text with its counts",
    .synopsis = "[OPTION...] FILE...",
    .description = "Prints each source file that has counts, with hits, times, branch ratios and\n"
                   "loop trips in the margin.",
    .options =
        (const struct cli_option[]){
            {"context", 'C', "N", "only the lines within N of one that has counts"},
            {"file", OPTION_SOURCE_FILE, "PATTERN", "only the source files that PATTERN selects"},
            {"prefix-map", OPTION_PREFIX_MAP, "OLD=NEW",
             "look in NEW for sources that were in OLD"},
            CLI_MATCH_OPTION,
            {0},
        },
    .examples = "tally annotate app.tally\n"
                "tally annotate app.tally --file parse.c -C 2\n"
                "tally annotate ci.tally --prefix-map /builds/app=.",
    .run = run,
};
