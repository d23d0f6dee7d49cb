#include "image/dump_text.h"

#include "image/record_text.h"

#include <errno.h>

static void write_line(struct tally_out *out, const char *lead, uint64_t number) {
  if (number == 0 || number > INT64_MAX)
    return;
  tally_out_field(out, lead, number);
  tally_out_char(out, '\n');
}

static void write_legacy(struct tally_out *out, const struct tally_image *image) {
  struct tally_cursor cursor = {0, 0};
  for (const struct tally_block *block; (block = tally_image_next(image, &cursor));)
    if (block->kind == TALLY_BLOCK_LEGACY)
      tally_out_text(out, ((const struct tally_legacy_block *)block)->text);
}

static void write_head(struct tally_out *out, const struct tally_dump_span *span,
                       uint64_t atomic_updates) {
  tally_out_field(out, "tally-dump\t1\nruns\t", span->runs);
  tally_out_char(out, '\n');
  write_line(out, "meta\texec\t", span->exec_identity);
  write_line(out, "meta\tstart_ns\t", span->start_ns);
  write_line(out, "meta\tstop_ns\t", span->stop_ns);
  write_line(out, "meta\telapsed_ns\t", span->elapsed_ns);
  write_line(out, "meta\tcpu_ns\t", span->cpu_ns);
  /* A cell also grows by deltas and by whole loops at once, but no update is quicker than this. */
  enum { LEAST_UPDATE_NS = 2 };
  uint64_t most = span->cpu_ns ? span->cpu_ns / LEAST_UPDATE_NS : INT64_MAX;
  write_line(out, "meta\tatomic_updates\t", atomic_updates < most ? atomic_updates : most);
}

static void write_notes(struct tally_out *out, const struct tally_totals *totals,
                        const struct tally_rows *rows, const struct tally_dump_span *span) {
#define NOTE_LEAD(name, key) "note\t" key "\t",
  static const char leads[][24] = {TALLY_NOTES(NOTE_LEAD)};
  const struct tally_record_block *notes = totals->id_count > 1 ? totals->records[1] : NULL;
  for (int i = 0; notes && notes->block.kind == TALLY_BLOCK_NOTES && i < TALLY_NOTE_KINDS; i++)
    write_line(out, leads[i], totals->words[notes->first_total + i]);
  bool killed = span->writer == TALLY_WRITER_KILLED;
  write_line(out, "note\trunning\t", span->writer == TALLY_WRITER_RUNS);
  write_line(out, "note\tkilled\t", killed);
  write_line(out, "note\tkilled-in-timer\t", killed ? totals->open_timers : 0);
  write_line(out, "note\tmixed-rules\t", rows->mixed_rules);
  write_line(out, "note\tin-flight\t",
             rows->has_derived && (span->writer != TALLY_WRITER_READS ||
                                   (span->has_busy_threads && span->has_busy_threads())));
}

int tally_dump_text(struct tally_out *out, const struct tally_image *image,
                    const struct tally_totals *totals, const struct tally_dump_span *span,
                    struct tally_pool *pool) {
  struct tally_rows rows;
  if (!tally_rows_collect(&rows, image, totals, pool))
    return ENOMEM;
  if (!span->snapshot && !image->header->forked)
    write_legacy(out, image);
  write_head(out, span, rows.atomic_updates);
  write_notes(out, totals, &rows, span);
  struct tally_record_text text = {.out = out,
                                   .header = image->header,
                                   .totals = totals,
                                   .rows = &rows,
                                   .snapshot = span->snapshot};
  if (!tally_record_text_write(&text, pool))
    return ENOMEM;
  tally_out_text(out, "end\n");
  return tally_out_flush(out);
}
