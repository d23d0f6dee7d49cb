/* The formats of `tally export`. To add one, write its file in this folder and give it a row in
 * EXPORT_FORMATS. */
#ifndef TALLY_EXPORT_EXPORT_H
#define TALLY_EXPORT_EXPORT_H

#include "annotate/source_text.h"
#include "profile/occurrence.h"
#include "query/series.h"

#include <stdio.h>

struct export_job {
  FILE *stream;
  const char *path;  /* of the file behind `stream`, or NULL */
  const char *title; /* what was read, in a few words */
  struct source_options sources;
  struct timeline windows; /* filled for a format that has `plots_windows` */
  void *state;             /* the format's own; `state_size` zeroed bytes, if it gives a size */
  const char *warning;     /* the format may set this, to say what it had to leave out */
};

/* The functions are called in the order below, and see only what --match selects. Any
 * may be NULL. The caller checks the stream for errors. */
struct export_format {
  const char *name;
  bool binary;     /* not for a terminal */
  bool needs_path; /* not for a pipe either */
  bool plots_windows;
  size_t state_size;
  bool (*begin)(struct export_job *job, struct failure *failure);
  /* For each dump or log that is read: what occurred in it, then the dump or the log's sums. */
  bool (*occur)(struct export_job *job, const struct occurrence *occurrence,
                struct failure *failure);
  bool (*visit)(struct export_job *job, struct profile *part, struct failure *failure);
  /* `profile` is the merge of all, sorted. */
  bool (*finish)(struct export_job *job, struct profile *profile, struct failure *failure);
};

/* The format NAME is `export_NAME`. Beside each name is its line of `tally export --help`. */
#define EXPORT_FORMATS(ROW)                                                                        \
  ROW(json, "         every record")                                                               \
  ROW(csv, "          every record, as a table")                                                   \
  ROW(html, "         an interactive report in one file")                                          \
  ROW(folded, "       stacks for flame graph tools")                                               \
  ROW(pprof, "        timers and counters for pprof")                                              \
  ROW(trace, "        a timeline for Perfetto or Chrome, from the full event log")                 \
  ROW(openmetrics, "  metrics for Prometheus")                                                     \
  ROW(sqlite, "       tables of records, contexts, windows and logged events")                     \
  ROW(ev, "           libFirm's statistic events")

#define EXPORT_DECLARATION(name, help) extern const struct export_format export_##name;
EXPORT_FORMATS(EXPORT_DECLARATION)
extern const struct export_format export_csv_windows;

#endif
