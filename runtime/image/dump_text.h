/* Turns an arena into the text of docs/format.md: at exit, for snapshots and for live files. */
#ifndef TALLY_IMAGE_DUMP_TEXT_H
#define TALLY_IMAGE_DUMP_TEXT_H

#include "common/out.h"
#include "image/totals.h"

enum tally_writer_state { TALLY_WRITER_READS, TALLY_WRITER_RUNS, TALLY_WRITER_KILLED };

/* What a dump says about the span that it covers. A time of 0 is left out. */
struct tally_dump_span {
  uint64_t runs;
  uint64_t start_ns, stop_ns, elapsed_ns, cpu_ns;
  uint64_t exec_identity; /* of a process that is about to run exec */
  enum tally_writer_state writer;
  bool (*has_busy_threads)(void); /* asked only if it matters; may be NULL */
  /* A later dump of this process will hold the gauges' levels and the pre-exec dumps. */
  bool snapshot;
};

/* Writes and flushes. Returns 0 or an errno. */
int tally_dump_text(struct tally_out *out, const struct tally_image *image,
                    const struct tally_totals *totals, const struct tally_dump_span *span,
                    struct tally_pool *pool);

#endif
