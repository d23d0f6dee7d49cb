#include "show/chart.h"

#include "common/buckets.h"

#include <stdlib.h>
#include <string.h>

/* A tail with a smaller share of the samples may be one row, before any detail is given up. */
static const double thin_tail = 0.01;

/* The buckets before `first` are drawn with it, and so are those after `last` with that. */
struct chart {
  struct hist hist;
  size_t first, last;
};

/* Joins buckets at the ends, the lighter end first, while it has at most `most` samples. */
static void join_tails(struct chart *chart, size_t room, double most) {
  const struct bucket *buckets = chart->hist.buckets;
  chart->first = 0;
  chart->last = chart->hist.bucket_count - 1;
  double low = (double)buckets[0].count, high = (double)buckets[chart->last].count;
  while (chart->last - chart->first >= room) {
    double lower = low + (double)buckets[chart->first + 1].count;
    double higher = high + (double)buckets[chart->last - 1].count;
    if (lower > most && higher > most)
      return;
    if (lower < higher) {
      low = lower;
      chart->first++;
    } else {
      high = higher;
      chart->last--;
    }
  }
}

static struct chart fit(const struct record *record, size_t room, double samples) {
  struct chart chart = {.hist = hist_copy(record->hist)};
  for (;;) {
    uint32_t split = (uint32_t)chart.hist.split;
    join_tails(&chart, room, split > 1 ? thin_tail * samples : 2 * samples);
    if (chart.last - chart.first < room)
      return chart;
    uint32_t half = tally_merged_split(split, split / 2);
    hist_coarsen(&chart.hist, half ? half : 1);
  }
}

static int128 samples_in(const struct chart *chart, size_t row) {
  int128 samples = 0;
  size_t end = row == chart->last ? chart->hist.bucket_count : row + 1;
  for (size_t i = row == chart->first ? 0 : row; i < end; i++)
    samples += chart->hist.buckets[i].count;
  return samples;
}

static void add_range(struct table *table, const struct chart *chart, size_t row,
                      bool nanoseconds) {
  const struct hist *hist = &chart->hist;
  int64_t low = hist->buckets[row == chart->first ? 0 : row].low;
  int64_t high =
      bucket_high(hist, &hist->buckets[row == chart->last ? hist->bucket_count - 1 : row]);
  struct number_text from = amount_text(number_integer(low), nanoseconds);
  if (high == low)
    table_row(table, STYLE_PLAIN, section_indent(1), "%s", from.text);
  else
    table_row(table, STYLE_PLAIN, section_indent(1), "%s..%s", from.text,
              amount_text(number_integer(high), nanoseconds).text);
}

static bool shares_its_name(const struct profile *profile, const struct record *record) {
  size_t index = record->index;
  return (index > 0 && strcmp(profile->records[index - 1]->name, record->name) == 0) ||
         (index + 1 < profile->record_count &&
          strcmp(profile->records[index + 1]->name, record->name) == 0);
}

static char *title_of(struct report *report, const struct record *record) {
  char *name = short_title(&report->names, record);
  if (!record->local || !shares_its_name(report->profile, record))
    return name;
  char *title = memory_format("%s in %s", name, terminal_path(&report->terminal, record->file));
  free(name);
  return title;
}

bool chart_print(const struct section *section, const struct record *record, size_t room) {
  enum { RANGE, SAMPLES, SHARE, SO_FAR, BAR, COLUMNS };
  char *title = title_of(section->report, record);
  const struct column columns[COLUMNS] = {
      [RANGE] = {title, COLUMN_NAME, 0},
      [SAMPLES] = {record->hist->ticks ? "ticks" : "samples", COLUMN_NUMBER, 0},
      [SHARE] = {"share", COLUMN_NUMBER, 0},
      [SO_FAR] = {"so far", COLUMN_NUMBER, 2},
      [BAR] = {NULL, COLUMN_BAR, 1}};
  struct table table = {
      .terminal = section->table.terminal, .columns = columns, .column_count = COLUMNS};
  int128 all = 0, most = 0, so_far = 0;
  for (size_t i = 0; i < record->hist->bucket_count; i++)
    all += record->hist->buckets[i].count;
  struct chart chart = fit(record, room, (double)all);
  for (size_t row = chart.first; row <= chart.last; row++)
    most = samples_in(&chart, row) > most ? samples_in(&chart, row) : most;
  for (size_t row = chart.first; row <= chart.last; row++) {
    int128 samples = samples_in(&chart, row);
    so_far += samples;
    add_range(&table, &chart, row, record->nanoseconds);
    section_total(&table, SAMPLES, samples, record->overflow);
    table_text(&table, SHARE, share_text(samples, all).text);
    table_styled(&table, SO_FAR, STYLE_DIM, share_text(so_far, all).text);
    table_bar(&table, BAR, STYLE_CYAN, (double)samples / (double)most);
  }
  table_follow(&table, &section->table);
  table_print(&table);
  free(chart.hist.buckets);
  free(title);
  return chart.last - chart.first + 1 < record->hist->bucket_count;
}
