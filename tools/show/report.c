/* The report's head and foot. Each kind of record has its section in a file beside this one. */
#include "show/report.h"

#include "display/notes.h"
#include "show/section.h"

#include <inttypes.h>
#include <string.h>

enum { SCREENFUL = 38, LEAST_BUDGET = 16 };

/* Shares a screenful among the kinds of record, unless there are few records. */
static size_t budget_of(struct report *report) {
  unsigned kinds = 0;
  size_t rows = 0;
  for (size_t i = 0; i < report->profile->record_count; i++) {
    const struct record *record = report->profile->records[i];
    if (rows > REPORT_SMALL_ROWS && kinds >> record->kind & 1)
      continue;
    bool zero = record->number.value == 0 && record->kind == KIND_COUNT;
    if (section_wants(report, record, zero)) {
      kinds |= 1U << record->kind;
      rows++;
    }
  }
  report->zeros = 0;
  if (rows <= REPORT_SMALL_ROWS)
    return SIZE_MAX;
  size_t share = SCREENFUL / (size_t)__builtin_popcount(kinds);
  return share > LEAST_BUDGET ? share : LEAST_BUDGET;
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
  if (profile->elapsed_ns)
    fprintf(stream, ", %s elapsed", duration_text((double)profile->elapsed_ns).text);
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

static void print_foot(const struct report *report) {
  struct foot foot = {.report = report};
  if (report->hidden || report->zeros || !report->profile->record_count)
    begin_foot(&foot);
  if (!report->profile->record_count)
    SECTION_FOOTNOTE(report, "There are no records: nothing was instrumented.");
  if (report->hidden)
    SECTION_FOOTNOTE(report, "%zu more row%s not shown; --all shows every row%s.", report->hidden,
                     report->hidden == 1 ? " is" : "s are",
                     report->options.min_share > 0 ? " that --min leaves" : "");
  if (report->zeros)
    SECTION_FOOTNOTE(
        report,
        "%zu record%s zero: instrumented, but never reached or adding up to 0; --zeros lists %s.",
        report->zeros, report->zeros == 1 ? " is" : "s are", report->zeros == 1 ? "it" : "them");
  if (report->zeros && !report->options.sites && has_static_rule(report->profile))
    SECTION_FOOTNOTE(report, "A 'static' rule counts sites and no hits; --static shows them.");
  notes_describe(report->profile, print_note, &foot);
}

bool report_write(FILE *stream, struct profile *profile, const struct report_options *options) {
  profile_sort(profile);
  struct report report = {.profile = profile, .options = *options, .terminal = terminal_of(stream)};
  bool static_only = is_static_only(profile);
  report.options.sites |= static_only;
  report.options.rate &= profile->elapsed_ns > 0;
  report.budget = budget_of(&report);

  print_head(&report, static_only);
  report_counters(&report);
  report_hists(&report);
  report_gauges(&report);
  report_timers(&report);
  report_events(&report);
  _Static_assert(KINDS == 5, "a kind has no section here, in html.c and in openmetrics.c");
  print_foot(&report);
  return report.matched || !options->match;
}
