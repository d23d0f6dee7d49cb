#include "gate/changes.h"

#include "display/quantity.h"
#include "display/table.h"
#include "query/query.h"
#include "show/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NAME, FIELD, OLD, NEW, AMOUNT, PERCENT, SPREAD, VERDICT, PLACE, COLUMNS };
enum { SCREENFUL = 30, NOISY_ROWS = 10 };

#define CHANGE_COLUMNS(title)                                                                      \
  {[NAME] = {title, COLUMN_NAME, 0},        [FIELD] = {NULL, COLUMN_WORD, 0},                      \
   [OLD] = {"old", COLUMN_NUMBER, 0},       [NEW] = {"new", COLUMN_NUMBER, 0},                     \
   [AMOUNT] = {"change", COLUMN_NUMBER, 1}, [PERCENT] = {NULL, COLUMN_NUMBER, 0},                  \
   [SPREAD] = {"spread", COLUMN_NUMBER, 2}, [VERDICT] = {NULL, COLUMN_WORD, 0},                    \
   [PLACE] = {NULL, COLUMN_PLACE, 3}}

static const struct column count_columns[COLUMNS] = CHANGE_COLUMNS("Counts per run");
static const struct column time_columns[COLUMNS] = CHANGE_COLUMNS("Times per run");

static void write_timer_path(FILE *stream, const struct record *timer) {
  if (timer->timer->parent) {
    write_timer_path(stream, timer->timer->parent);
    fputs(" > ", stream);
  }
  fputs(timer->name, stream);
}

static void start_row(struct table *table, const struct change *change, enum style style) {
  const struct record *record = change_record(change);
  char *label = NULL;
  size_t length = 0;
  FILE *stream = memory_open_stream(&label, &length);
  if (record->kind == KIND_TIMER)
    write_timer_path(stream, record);
  else
    fputs(record->name, stream);
  if (record->kind == KIND_EVENT && record->event->context) {
    char *context = context_text(record->event->context);
    fprintf(stream, " [%s]", context);
    free(context);
  }
  if (change->pair.name_is_shared)
    fprintf(stream, " in %s", terminal_path(table->terminal, record->file));
  if (fclose(stream) != 0)
    memory_exhausted();
  table_row(table, style, 0, "%s", label);
  free(label);
}

static struct number_text mean_text(const struct change *change, double mean) {
  if (change->row.is_time)
    return duration_text(mean);
  /* Past 2^53, a double's last digits would be invented. */
  return mean == round(mean) && fabs(mean) < 0x1p53 ? integer_text((int64_t)mean)
                                                    : decimal_text(mean);
}

static void add_signed(struct table *table, size_t column, enum style style, double sign,
                       struct number_text magnitude) {
  char text[1 + sizeof magnitude];
  snprintf(text, sizeof text, "%c%s", sign < 0 ? '-' : '+', magnitude.text);
  table_styled(table, column, style, text);
}

static void add_difference(struct table *table, const struct change *change) {
  enum style style = change->amount > 0 ? STYLE_RED : STYLE_GREEN;
  if (change->evidence == EVIDENCE_NOISY)
    style = STYLE_DIM;
  double before = fabs(change->row.sides[BEFORE].mean), size = fabs(change->amount), spread = -1;
  add_signed(table, AMOUNT, style, change->amount, mean_text(change, size));
  if (before != 0 && change->pair.records[AFTER])
    add_signed(table, PERCENT, style, change->amount, share_text(size, before));
  for (int side = 0; side < SIDES; side++)
    if (change->row.sides[side].mean != 0 && change->row.sides[side].deviation >= 0)
      spread = fmax(spread, change->row.sides[side].deviation / fabs(change->row.sides[side].mean));
  if (spread >= 0)
    table_styled(table, SPREAD, STYLE_DIM, share_text(spread, 1).text);
}

static void add_verdict(struct table *table, const struct diff *diff, const struct change *change) {
  bool spread_expected = diff->runs[BEFORE] > 1 || diff->runs[AFTER] > 1;
  const char *words[] = {change->fails ? "FAIL" : NULL,
                         change->pair.records[BEFORE] ? NULL : "added",
                         change->pair.records[AFTER] ? NULL : "missing",
                         change->evidence == EVIDENCE_NOISY ? "noisy" : NULL,
                         change->evidence == EVIDENCE_OVERFLOW ? "overflow" : NULL,
                         change->evidence == EVIDENCE_NO_SPREAD && spread_expected ? "no spread"
                                                                                   : NULL};
  char verdict[64] = "", *end = verdict;
  for (size_t i = 0; i < sizeof words / sizeof *words; i++)
    if (words[i])
      end = stpcpy(stpcpy(end, end == verdict ? "" : ", "), words[i]);
  if (change->fails)
    table_styled(table, VERDICT, STYLE_RED, verdict);
  else if (*verdict)
    table_text(table, VERDICT, verdict);
}

static void add_row(struct table *table, const struct diff *diff, const struct change *change) {
  start_row(table, change, change->evidence == EVIDENCE_NOISY ? STYLE_DIM : STYLE_PLAIN);
  if (change->field)
    table_styled(table, FIELD, STYLE_DIM, change->field);
  for (int side = 0; side < SIDES; side++) {
    const struct record *record = change->pair.records[side];
    bool known = record && !(record->overflow && change->evidence == EVIDENCE_OVERFLOW);
    table_text(table, OLD + side,
               known ? mean_text(change, change->row.sides[side].mean).text : "-");
  }
  if (change->evidence != EVIDENCE_OVERFLOW)
    add_difference(table, change);
  add_verdict(table, diff, change);
  table_place(table, PLACE, change_record(change)->file, change_record(change)->line);
}

static size_t rows_to_show(struct change *const *changes, size_t count, size_t top) {
  if (top)
    return top < count ? top : count;
  if (count <= REPORT_SMALL_ROWS)
    return count;
  size_t rows = 0;
  while (rows < SCREENFUL && (rows < NOISY_ROWS || changes[rows]->evidence != EVIDENCE_NOISY))
    rows++;
  return rows;
}

static void print_changes(const struct terminal *terminal, const struct diff *diff,
                          struct change *const *changes, size_t count, size_t top) {
  struct table table = {.terminal = terminal,
                        .columns = changes[0]->row.is_time ? time_columns : count_columns,
                        .column_count = COLUMNS};
  size_t rows = rows_to_show(changes, count, top);
  for (size_t i = 0; i < rows; i++)
    add_row(&table, diff, changes[i]);
  table_print(&table);
  if (rows < count)
    terminal_paragraph(terminal, STYLE_DIM, "", "(%zu more; --all shows every row)", count - rows);
}

static void print_spread_note(const struct terminal *terminal, const struct diff *diff) {
  bool before = diff->runs[BEFORE] > 1, after = diff->runs[AFTER] > 1;
  if (!before && !after)
    terminal_paragraph(terminal, STYLE_YELLOW, "note: ",
                       "with one run a side, no spread is known, so noise cannot be told from "
                       "change; 'tally run -n 10' gathers several");
  else if (!before || !after)
    terminal_paragraph(terminal, STYLE_YELLOW,
                       "note: ", "the %s side has one run, so its spread is taken from the other",
                       before ? "new" : "old");
}

static void print_gate(const struct terminal *terminal, const struct diff *diff, double threshold) {
  size_t noisy_rows = 0;
  for (size_t i = 0; i < diff->change_count; i++)
    noisy_rows += diff->changes[i]->past_threshold && !diff->changes[i]->fails;
  if (diff->failures)
    terminal_paragraph(terminal, STYLE_RED, "",
                       "Gate failed: %zu row%s grew by more than %g%% or vanished.", diff->failures,
                       diff->failures == 1 ? "" : "s", 100 * threshold);
  else if (noisy_rows)
    terminal_paragraph(terminal, STYLE_GREEN, "",
                       "Gate passed: %zu row%s past %g%%, but within the noise of so many runs.",
                       noisy_rows, noisy_rows == 1 ? " is" : "s are", 100 * threshold);
  else
    terminal_paragraph(terminal, STYLE_GREEN, "", "Gate passed: nothing grew by more than %g%%.",
                       100 * threshold);
}

void changes_write(FILE *stream, const struct diff *diff, const struct diff_options *options,
                   size_t top) {
  struct terminal terminal = terminal_of(stream);
  fprintf(stream, "Old: %" PRId64 " run%s. New: %" PRId64 " run%s.\n", diff->runs[BEFORE],
          diff->runs[BEFORE] == 1 ? "" : "s", diff->runs[AFTER], diff->runs[AFTER] == 1 ? "" : "s");
  size_t counts = 0, noisy = 0;
  for (size_t i = 0; i < diff->change_count; i++) {
    counts += !diff->changes[i]->row.is_time;
    noisy += diff->changes[i]->evidence == EVIDENCE_NOISY;
  }
  if (counts)
    print_changes(&terminal, diff, diff->changes, counts, top);
  if (counts < diff->change_count)
    print_changes(&terminal, diff, diff->changes + counts, diff->change_count - counts, top);

  fprintf(stream, "\n%zu compared: %zu changed, ", diff->compared, diff->change_count - noisy);
  if (noisy)
    fprintf(stream, "%zu noisy, ", noisy);
  fprintf(stream, "%zu the same.\n", diff->compared - diff->change_count);
  print_spread_note(&terminal, diff);
  if (options->gate)
    print_gate(&terminal, diff, options->threshold);
}
