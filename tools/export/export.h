/* The formats of `tally export`. To add one, write its file and add it to the table in
 * cmd/export.c. */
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
  void *state;             /* the format's own */
};

/* The functions are called in the order below, and see only what --match selects. Any
 * may be NULL. The caller checks the stream for errors. */
struct export_format {
  const char *name;
  bool binary;     /* not for a terminal */
  bool needs_path; /* not for a pipe either */
  bool plots_windows;
  bool (*begin)(struct export_job *job, struct failure *failure);
  /* For each dump or log that is read: what occurred in it, then the dump or the log's sums. */
  bool (*occur)(struct export_job *job, const struct occurrence *occurrence,
                struct failure *failure);
  bool (*visit)(struct export_job *job, struct profile *part, struct failure *failure);
  /* `profile` is the merge of all, sorted. */
  bool (*finish)(struct export_job *job, struct profile *profile, struct failure *failure);
};

extern const struct export_format export_csv, export_csv_windows, export_ev, export_folded,
    export_html, export_json, export_openmetrics, export_pprof, export_sqlite, export_trace;

#endif
