#include "image/record_text.h"

#include "os/compat/multiply.h"

/* What is known of a timer, an event or a context, by its id. */
struct branch {
  uint64_t self_ns, total_ns;
  uint32_t dump_id;
  bool wanted; /* it, or something inside it, has counted */
};

static uint64_t within_63_bits(uint64_t number) { return number > INT64_MAX ? INT64_MAX : number; }

static uint64_t scaled(uint64_t number, uint64_t factor, unsigned shift) {
  return tally_multiply(number, factor).high >> (shift - 1)
             ? INT64_MAX
             : tally_multiply_shifted(number, factor, shift);
}

static uint64_t nanoseconds(const struct tally_image_header *header, uint64_t ticks) {
  return scaled(ticks, header->scale, TALLY_SCALE_SHIFT);
}

static uint64_t cost_ticks(const struct tally_image_header *header, uint64_t readings) {
  return scaled(readings, header->cost, TALLY_COST_SHIFT);
}

static uint64_t self_ns(const struct tally_image_header *header, const uint64_t *words) {
  uint64_t ticks = tally_count_of(words[TALLY_TIMER_TICKS]);
  uint64_t cost = cost_ticks(header, tally_count_of(words[TALLY_TIMER_INTERVALS]));
  return ticks > cost ? nanoseconds(header, ticks - cost) : 0;
}

/* Children follow their parents, so going backwards meets them first. */
static void sum_up(const struct tally_record_text *text, struct branch *branches) {
  for (size_t id = text->totals->id_count; id-- > 1;) {
    const struct tally_record_block *record = text->totals->records[id];
    if (!record)
      continue;
    const uint64_t *words = text->totals->words + record->first_total;
    struct branch *branch = &branches[id], *parent = &branches[record->parent];
    if (record->block.kind == TALLY_BLOCK_TIMER) {
      branch->self_ns = self_ns(text->header, words);
      branch->total_ns = within_63_bits(branch->total_ns + branch->self_ns);
      branch->wanted |= branch->self_ns || tally_count_of(words[TALLY_TIMER_CALLS]);
      parent->total_ns = within_63_bits(parent->total_ns + branch->total_ns);
    } else if (record->block.kind == TALLY_BLOCK_EVENT) {
      /* A value's sum and its count may fall in different appends. */
      branch->wanted = tally_count_of(words[TALLY_EVENT_COUNT]) || words[TALLY_EVENT_SUM] ||
                       words[TALLY_EVENT_REAL_SUM];
    }
    parent->wanted |= branch->wanted;
  }
}

static void write_timer(struct tally_record_text *text, struct tally_row *row,
                        const uint64_t *words, const struct branch *branch, uint32_t parent) {
  uint64_t calls = tally_count_of(words[TALLY_TIMER_CALLS]);
  /* A call reads the clock twice: as it starts and as it ends. */
  uint64_t cost_ns = nanoseconds(text->header, cost_ticks(text->header, 2 * calls));
  tally_record_text_start(text, row, tally_wide_unsigned(calls));
  tally_line_field(&text->line, TALLY_FIELD_timer_id, branch->dump_id);
  tally_line_field(&text->line, TALLY_FIELD_timer_parent, parent);
  tally_line_field(&text->line, TALLY_FIELD_timer_total_ns, branch->total_ns);
  tally_line_field(&text->line, TALLY_FIELD_timer_self_ns, branch->self_ns);
  tally_line_field(&text->line, TALLY_FIELD_timer_cost_ns, cost_ns);
}

static void write_integers(struct tally_record_text *text, const uint64_t *words) {
  /* MIN holds the complement of what MAX would, so after any value one of the two is not 0. */
  bool low = words[TALLY_EVENT_MIN] | words[TALLY_EVENT_MAX];
  bool high = words[TALLY_EVENT_HIGH_MAX];
  if (!low && !high)
    return;
  struct tally_wide min =
      low ? tally_wide_signed((int64_t)(~words[TALLY_EVENT_MIN] ^ TALLY_SIGN_BIT))
          : tally_wide_unsigned(~words[TALLY_EVENT_HIGH_MIN]);
  struct tally_wide max =
      high ? tally_wide_unsigned(words[TALLY_EVENT_HIGH_MAX])
           : tally_wide_signed((int64_t)(words[TALLY_EVENT_MAX] ^ TALLY_SIGN_BIT));
  tally_line_wide_field(&text->line, TALLY_FIELD_event_sum,
                        tally_totals_wide(words + TALLY_EVENT_SUM));
  tally_line_wide_field(&text->line, TALLY_FIELD_event_min, min);
  tally_line_wide_field(&text->line, TALLY_FIELD_event_max, max);
}

static double real_of_key(uint64_t key) {
  return tally_real_of(key & TALLY_SIGN_BIT ? key ^ TALLY_SIGN_BIT : ~key);
}

static void write_real(struct tally_record_text *text, enum tally_field field, double value) {
  tally_out_real(tally_line_key(&text->line, field, ""), "", value);
}

static void write_event(struct tally_record_text *text, struct tally_row *row,
                        const uint64_t *words, uint32_t context) {
  tally_record_text_start(text, row, tally_wide_unsigned(words[TALLY_EVENT_COUNT]));
  tally_line_field(&text->line, TALLY_FIELD_event_context, context);
  write_integers(text, words);
  if (words[TALLY_EVENT_REAL_MIN] && words[TALLY_EVENT_REAL_MAX]) {
    write_real(text, TALLY_FIELD_event_real_sum, tally_real_of(words[TALLY_EVENT_REAL_SUM]));
    write_real(text, TALLY_FIELD_event_real_min, real_of_key(~words[TALLY_EVENT_REAL_MIN]));
    write_real(text, TALLY_FIELD_event_real_max, real_of_key(words[TALLY_EVENT_REAL_MAX]));
  }
}

/* A timer or event with sites that never counted still has a line, to show that it exists. */
static void write_unreached(struct tally_record_text *text, uint32_t last_timer) {
  struct tally_rows *rows = text->rows;
  for (struct tally_row *row = rows->list; row < rows->list + rows->count; row++) {
    if (row->written || row->sites == 0)
      continue;
    tally_record_text_start(text, row, tally_wide_signed(0));
    if (row->kind == KIND_TIMER)
      tally_line_field(&text->line, TALLY_FIELD_timer_id, ++last_timer);
    tally_record_text_end(text, row);
  }
}

bool tally_tree_text_write(struct tally_record_text *text, struct tally_pool *pool) {
  const struct tally_totals *totals = text->totals;
  struct branch *branches = tally_pool_take(pool, totals->id_count * sizeof *branches);
  if (!branches)
    return false;
  sum_up(text, branches);
  uint32_t last_timer = 0, last_context = 0;
  for (size_t id = 1; id < totals->id_count; id++) {
    if (!branches[id].wanted)
      continue;
    const struct tally_record_block *record = totals->records[id];
    const uint64_t *words = totals->words + record->first_total;
    struct tally_row *row = text->rows->of_record[id];
    uint32_t parent = branches[record->parent].dump_id;
    if (record->block.kind == TALLY_BLOCK_CONTEXT) {
      branches[id].dump_id = ++last_context;
      tally_write_context(text->line.out, last_context, parent,
                          tally_record_block_text(totals->records[record->label]),
                          tally_record_block_text(record));
      continue;
    }
    if (record->block.kind == TALLY_BLOCK_TIMER) {
      branches[id].dump_id = ++last_timer;
      write_timer(text, row, words, &branches[id], parent);
    } else {
      write_event(text, row, words, parent);
    }
    tally_record_text_end(text, row);
  }
  write_unreached(text, last_timer);
  return true;
}
