/* The report's head and foot. Each kind of record has its section in a file beside this one. */
#include "show/report.h"

#include "display/notes.h"
#include "show/section.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct section_type *const types[] = {
    &counters_section, &hists_section, &gauges_section, &timers_section, &events_section};
enum { SECTIONS = sizeof types / sizeof(struct section_type *) };
_Static_assert((int)KINDS == SECTIONS,
               "a kind has no section here, in html.c and in openmetrics.c");

/* In lines. A report that is a little longer than a screen is better whole, and so is a list that
 * somebody asked for with an option. Many answers may run over, to get a few rows each. */
enum { SCREEN = 46, TALL_SCREEN = 64, WHOLE_LIST = 200, SMALL_QUOTA = 2 };

static size_t lines_of(struct section *const *sections, struct cut cut) {
  enum { HEAD_AND_FOOT = 4, AROUND_A_TABLE = 3 };
  size_t lines = HEAD_AND_FOOT;
  for (size_t i = 0; i < SECTIONS; i++) {
    size_t rows = outline_rows(&sections[i]->outline, cut);
    lines += rows ? rows + AROUND_A_TABLE : 0;
    lines += types[i]->further_lines ? types[i]->further_lines(sections[i], cut) : 0;
  }
  return lines;
}

static struct cut fit_to_screen(struct section *const *sections,
                                const struct report_options *options) {
  bool is_list = options->match || options->zeros || options->sites || options->min_share;
  if (lines_of(sections, (struct cut){0}) <= (is_list ? WHOLE_LIST : TALL_SCREEN))
    return (struct cut){0};
  for (struct cut cut = {.quota = MAX_QUOTA}; cut.quota >= SMALL_QUOTA; cut.quota--)
    if (lines_of(sections, cut) <= (cut.quota > SMALL_QUOTA ? SCREEN : TALL_SCREEN))
      return cut;
  struct cut cut = {.quota = SMALL_QUOTA, .no_rests = true};
  while (cut.quota > 1 && lines_of(sections, cut) > TALL_SCREEN)
    cut.quota--;
  return cut;
}

static void fill_tables(struct report *report, struct section **sections) {
  for (size_t i = 0; i < SECTIONS; i++) {
    struct section *section = sections[i] = memory_new(1, types[i]->size);
    section->report = report;
    section->table.terminal = &report->terminal;
    types[i]->open(section);
    outline_rank(&section->outline, &report->options);
  }
  struct cut cut =
      report->options.top ? (struct cut){0} : fit_to_screen(sections, &report->options);
  for (size_t i = 0; i < SECTIONS; i++) {
    struct section *section = sections[i];
    section->cut = section->outline.exceeds_top ? (struct cut){.quota = 1} : cut;
    section->hidden = outline_walk(&section->outline, section->cut, report->options.sort,
                                   &types[i]->visitor, section);
    report->hidden += section->hidden;
  }
}

static void print_sections(struct report *report) {
  struct section *sections[SECTIONS];
  struct table *tables[SECTIONS];
  fill_tables(report, sections);
  for (size_t i = 0; i < SECTIONS; i++)
    tables[i] = &sections[i]->table;
  tables_align(tables, SECTIONS);
  for (size_t i = 0; i < SECTIONS; i++) {
    table_print(tables[i]);
    types[i]->close(sections[i]);
    free(sections[i]->outline.items);
    free(sections[i]);
  }
}

/* Is it what `set stats` writes? Then there is nothing to show but sites. */
static bool is_static_only(const struct profile *profile) {
  bool any = false;
  for (size_t i = 0; profile->runs == 0 && i < profile->record_count; i++) {
    if (profile->records[i]->number.value)
      return false;
    any |= profile->records[i]->module_sites != 0;
  }
  return any;
}

static bool has_static_rule(const struct profile *profile) {
  for (size_t i = 0; i < profile->rules.count; i++) {
    const char *text = profile->rules.items[i]->text;
    if (strncmp(text, "static ", strlen("static ")) == 0 || strstr(text, " = static "))
      return true;
  }
  return false;
}

static void print_head(const struct report *report, bool static_only) {
  const struct profile *profile = report->profile;
  FILE *stream = report->terminal.stream;
  if (report->options.since)
    fputs("Since the snapshot", stream);
  else if (profile->runs)
    fprintf(stream, "%" PRId64 " run%s", profile->runs, profile->runs == 1 ? "" : "s");
  else
    fputs(static_only ? "Compile-time counts" : "Part of a run", stream);
  if (profile_wall_ns(profile))
    fprintf(stream, ", %s elapsed", duration_text((double)profile_wall_ns(profile)).text);
  if (profile->cpu_ns)
    fprintf(stream, ", %s CPU", duration_text((double)profile->cpu_ns).text);
  putc('\n', stream);
}

struct foot {
  const struct report *report;
  bool begun;
};

static void begin_foot(struct foot *foot) {
  if (!foot->begun)
    putc('\n', foot->report->terminal.stream);
  foot->begun = true;
}

static void print_note(void *state, enum note_level level, const char *sentence) {
  struct foot *foot = state;
  begin_foot(foot);
  terminal_paragraph(&foot->report->terminal, STYLE_YELLOW,
                     level == NOTE_LOSS ? "warning: " : "note: ", "%s", sentence);
}

static void print_unchosen_and_off(const struct report *report) {
  if (report->unchosen)
    SECTION_FOOTNOTE(report, "%zu %s never chosen; --zeros lists %s.", report->unchosen,
                     report->unchosen == 1 ? "case of a switch was" : "cases of switches were",
                     report->unchosen == 1 ? "it" : "them");
  if (report->off)
    SECTION_FOOTNOTE(report, "%zu record%s off; 'tally on' or 'tally run --on' switches %s on.",
                     report->off, report->off == 1 ? " was" : "s were",
                     report->off == 1 ? "it" : "them");
  if (report->any_partly_on)
    SECTION_FOOTNOTE(report, "A row with a time under 'on for' was off otherwise. Its rate allows "
                             "for that, but totals and ratios do not.");
}

static void print_foot(const struct report *report) {
  struct foot foot = {.report = report};
  if (report->hidden || report->zeros || report->unchosen || report->off || report->any_partly_on ||
      !report->profile->record_count)
    begin_foot(&foot);
  if (!report->profile->record_count)
    SECTION_FOOTNOTE(report, "There are no records: nothing was instrumented.");
  if (report->hidden)
    SECTION_FOOTNOTE(report,
                     "%zu more row%s not shown; --match picks some, and --all shows every row%s.",
                     report->hidden, report->hidden == 1 ? " is" : "s are",
                     report->options.min_share > 0 ? " that --min leaves" : "");
  if (report->zeros)
    SECTION_FOOTNOTE(
        report,
        "%zu record%s zero: instrumented, but never reached or adding up to 0; --zeros lists %s.",
        report->zeros, report->zeros == 1 ? " is" : "s are", report->zeros == 1 ? "it" : "them");
  if (report->zeros && !report->options.sites && has_static_rule(report->profile))
    SECTION_FOOTNOTE(report, "A 'static' rule counts sites and no hits; --static shows them.");
  print_unchosen_and_off(report);
  notes_describe(report->profile, print_note, &foot);
}

bool report_write(FILE *stream, struct profile *profile, const struct report_options *options) {
  profile_sort(profile);
  struct report report = {.profile = profile, .options = *options, .terminal = terminal_of(stream)};
  bool static_only = is_static_only(profile);
  report.options.sites |= static_only;
  report.options.rate &= profile_wall_ns(profile) > 0;
  report.selection =
      (struct selection){options->match, options->files, WILDCARDS_SEE_ALL_SPELLINGS};
  report.names.profiles[0] = options->full_names ? NULL : profile;
  questions_read(&report.questions, profile);

  print_head(&report, static_only);
  print_sections(&report);
  print_foot(&report);
  questions_free(&report.questions);
  short_names_free(&report.names);
  return report.matched || !selection_restricts(&report.selection);
}
