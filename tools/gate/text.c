/* The report for a terminal. */
#include "display/table.h"
#include "gate/formats.h"
#include "gate/wording.h"

#include <stdlib.h>
#include <string.h>

enum { NAME, FIELD, OLD, NEW, AMOUNT, PERCENT, SPREAD, VERDICT, PLACE, COLUMNS };
enum { FEW_ROWS = 200, SCREENFUL = 30, NOISY_ROWS = 10, RENAMED_ROWS = 10 };

struct report {
  struct terminal terminal;
  struct short_names names;
  const struct diff *diff;
  size_t top;
};

static void add_cell(struct table *table, size_t column, enum style style, const char *text) {
  if (*text)
    table_styled(table, column, style, text);
}

static void add_row(struct report *report, struct table *table, const struct change *change) {
  bool noisy = change->evidence == EVIDENCE_NOISY;
  char *label = change_label(&report->names, &report->terminal, change);
  table_row(table, noisy ? STYLE_DIM : STYLE_PLAIN, 0, "%s", label);
  free(label);
  add_cell(table, FIELD, STYLE_DIM, change->field ? change->field : "");
  struct cells cells = change_cells(report->diff, change);
  for (int side = 0; side < SIDES; side++)
    table_text(table, OLD + side, cells.means[side].text);
  enum style style = change->amount > 0 ? STYLE_RED : STYLE_GREEN;
  if (noisy || change->pair.uncertain)
    style = STYLE_DIM;
  add_cell(table, AMOUNT, style, cells.amount);
  add_cell(table, PERCENT, style, cells.percent);
  add_cell(table, SPREAD, STYLE_DIM, cells.spread.text);
  add_cell(table, VERDICT, change->fails ? STYLE_RED : STYLE_PLAIN, cells.verdict);
  if (!change->family)
    table_place(table, PLACE, change_record(change)->file, change_record(change)->line);
}

static size_t rows_to_show(const struct section_of_changes *section, size_t top) {
  if (top)
    return top < section->count ? top : section->count;
  if (section->count <= FEW_ROWS)
    return section->count;
  size_t rows = 0;
  while (rows < SCREENFUL &&
         (rows < NOISY_ROWS || section->changes[rows]->evidence != EVIDENCE_NOISY))
    rows++;
  return rows;
}

static void print_rest(const struct report *report, size_t rest) {
  if (rest)
    terminal_paragraph(&report->terminal, STYLE_DIM, "", "(%zu more; --all shows every row)", rest);
}

static void print_section(struct report *report, const struct section_of_changes *section) {
  const struct column columns[COLUMNS] = {
      [NAME] = {section->title, COLUMN_NAME, 0}, [FIELD] = {NULL, COLUMN_WORD, 0},
      [OLD] = {"old", COLUMN_NUMBER, 0},         [NEW] = {"new", COLUMN_NUMBER, 0},
      [AMOUNT] = {"change", COLUMN_NUMBER, 1},   [PERCENT] = {NULL, COLUMN_NUMBER, 0},
      [SPREAD] = {"spread", COLUMN_NUMBER, 2},   [VERDICT] = {NULL, COLUMN_WORD, 0},
      [PLACE] = {NULL, COLUMN_PLACE, 3}};
  struct table table = {.terminal = &report->terminal, .columns = columns, .column_count = COLUMNS};
  size_t rows = rows_to_show(section, report->top);
  for (size_t i = 0; i < rows; i++)
    add_row(report, &table, section->changes[i]);
  table_print(&table);
  print_rest(report, section->count - rows);
}

static void print_renames(struct report *report) {
  const struct diff *diff = report->diff;
  size_t most = report->top ? report->top : RENAMED_ROWS, rows = 0;
  if (diff->rename_count)
    fputc('\n', report->terminal.stream);
  for (; rows < diff->rename_count && rows < most; rows++) {
    char *names[SIDES];
    rename_labels(&report->names, diff->renames[rows], names);
    terminal_paragraph(&report->terminal, STYLE_PLAIN, "renamed: ", "%s -> %s%s", names[BEFORE],
                       names[AFTER], diff->renames[rows]->uncertain ? " (uncertain)" : "");
    free(names[BEFORE]);
    free(names[AFTER]);
  }
  print_rest(report, diff->rename_count - rows);
}

static void print_sentence(void *terminal, enum tone tone, const char *sentence) {
  static const struct {
    enum style style;
    const char *lead;
  } looks[] = {[TONE_PLAIN] = {STYLE_PLAIN, ""},
               [TONE_NOTE] = {STYLE_YELLOW, "note: "},
               [TONE_LOSS] = {STYLE_RED, "lost: "},
               [TONE_PASSED] = {STYLE_GREEN, ""},
               [TONE_FAILED] = {STYLE_RED, ""}};
  terminal_paragraph(terminal, looks[tone].style, looks[tone].lead, "%s", sentence);
}

void diff_write_text(FILE *stream, const struct diff *diff, const struct diff_options *options,
                     size_t top) {
  struct report report = {.terminal = terminal_of(stream),
                          .names.profiles = {diff->profiles[BEFORE], diff->profiles[AFTER]},
                          .diff = diff,
                          .top = top};
  char *runs = diff_runs_text(diff);
  fprintf(stream, "%s\n", runs);
  free(runs);
  for (struct section_of_changes section = {0}; diff_next_section(diff, &section);)
    print_section(&report, &section);
  print_renames(&report);
  fputc('\n', stream);
  diff_describe(diff, options, print_sentence, &report.terminal);
  short_names_free(&report.names);
}
