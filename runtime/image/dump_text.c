#include "image/dump_text.h"

#include "common/standby_line.h"
#include "image/record_text.h"

#include <errno.h>

static void write_entry(struct tally_out *out, const char *word, const char *key, uint64_t number) {
  if (number != 0 && number <= INT64_MAX)
    tally_write_entry(out, word, key, (int64_t)number);
}

static void write_pre_exec(struct tally_out *out, const struct tally_image *image) {
  struct tally_cursor cursor = {0, 0};
  for (const struct tally_block *block; (block = tally_image_next(image, &cursor));)
    if (block->kind == TALLY_BLOCK_PRE_EXEC)
      tally_out_text(out, ((const struct tally_pre_exec_block *)block)->text);
}

static void write_head(struct tally_out *out, const struct tally_dump_span *span,
                       uint64_t atomic_updates) {
  tally_write_start(out, (int64_t)span->runs);
  write_entry(out, "meta", "exec", span->exec_identity);
  write_entry(out, "meta", "start_ns", span->start_ns);
  write_entry(out, "meta", "stop_ns", span->stop_ns);
  write_entry(out, "meta", "elapsed_ns", span->elapsed_ns);
  write_entry(out, "meta", "cpu_ns", span->cpu_ns);
  /* The cells' sum overstates the updates, as one update may add a whole loop's count. The
   * processor time that was used sets a limit to them. */
  enum { LEAST_UPDATE_NS = 2 };
  uint64_t most = span->cpu_ns ? span->cpu_ns / LEAST_UPDATE_NS : INT64_MAX;
  write_entry(out, "meta", "atomic_updates", atomic_updates < most ? atomic_updates : most);
}

static void write_notes(struct tally_out *out, const struct tally_totals *totals,
                        const struct tally_rows *rows, const struct tally_dump_span *span) {
#define NOTE_KEY(name, key) key,
  static const char keys[][24] = {TALLY_NOTES(NOTE_KEY)};
  const struct tally_record_block *notes = totals->id_count > 1 ? totals->records[1] : NULL;
  bool has_notes = notes && notes->block.kind == TALLY_BLOCK_NOTES;
  for (uint32_t i = 0; has_notes && i < TALLY_FIRST_NOTES + notes->number; i++)
    write_entry(out, "note", keys[i], totals->words[notes->first_total + i]);
  bool killed = span->writer == TALLY_WRITER_KILLED;
  write_entry(out, "note", "running", span->writer == TALLY_WRITER_RUNS);
  write_entry(out, "note", "killed", killed);
  write_entry(out, "note", "killed-in-timer", killed ? totals->open_timers : 0);
  write_entry(out, "note", "mixed-rules", rows->mixed_rules);
  write_entry(out, "note", "in-flight",
              rows->has_derived && (span->writer != TALLY_WRITER_READS ||
                                    (span->has_busy_threads && span->has_busy_threads())));
}

/* A name that several modules have was on for as long as in the one that was loaded first. */
static void write_standby(struct tally_out *out, const struct tally_row *row,
                          const struct tally_dump_span *span) {
  struct tally_standby_state state = {.bounds = span->writer == TALLY_WRITER_KILLED};
  uint64_t on_ns = 0, span_ns = tally_count_of(span->stop_ns - span->start_ns);
  for (const struct tally_row_part *part = row->parts; part; part = part->next) {
    on_ns = tally_count_of(part->words[0]) > on_ns ? part->words[0] : on_ns;
    state.is_on |= part->words[1] != 0;
  }
  on_ns = span_ns && on_ns > span_ns ? span_ns : on_ns;
  state.on_ns = on_ns ? (int64_t)on_ns : state.is_on;
  state.off_ns = (int64_t)tally_count_of(span_ns - on_ns);
  tally_write_standby(out, row->name, &state);
}

int tally_dump_text(struct tally_out *out, const struct tally_image *image,
                    const struct tally_totals *totals, const struct tally_dump_span *span,
                    struct tally_pool *pool) {
  struct tally_rows rows;
  if (!tally_rows_collect(&rows, image, totals, pool))
    return ENOMEM;
  if (!span->snapshot && !image->header->forked)
    write_pre_exec(out, image);
  write_head(out, span, rows.atomic_updates);
  write_notes(out, totals, &rows, span);
  for (const struct tally_row *row = rows.list; row < rows.list + rows.count; row++)
    if (row->kind == TALLY_ROW_SWITCH)
      write_standby(out, row, span);
  struct tally_record_text text = {.line.out = out,
                                   .header = image->header,
                                   .totals = totals,
                                   .rows = &rows,
                                   .snapshot = span->snapshot};
  if (!tally_record_text_write(&text, pool))
    return ENOMEM;
  tally_write_end(out);
  return tally_out_flush(out);
}
