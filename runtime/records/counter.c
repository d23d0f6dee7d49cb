#include "records/counter.h"

#include "core/arena.h"
#include "core/heap.h"
#include "records/cells.h"

struct hist {
  uint64_t *cells;
  uint32_t split;
};

static void *make_counter(struct tally_label *label, uint32_t split) {
  (void)split;
  struct tally_record_block record = {.block.kind = TALLY_BLOCK_COUNT, .label = label->id};
  return tally_arena_record_cells(record, NULL);
}

void tally_counter_add(struct tally_label *label, int64_t delta) {
  uint64_t *cells = tally_label_facet(label, KIND_COUNT, make_counter, 0);
  if (cells)
    tally_cells_add(cells, delta);
}

static void *make_hist(struct tally_label *label, uint32_t split) {
  struct tally_record_block record = {
      .block.kind = TALLY_BLOCK_HIST, .label = label->id, .number = split};
  struct hist *hist = tally_allocate(sizeof *hist);
  if (!hist || !(hist->cells = tally_arena_record_cells(record, NULL)))
    return NULL;
  hist->split = split;
  return hist;
}

void tally_counter_sample(struct tally_label *label, uint32_t split, int64_t value) {
  const struct hist *hist = tally_label_facet(label, KIND_HIST, make_hist, split);
  if (hist)
    tally_cells_sample(hist->cells, hist->split, value);
}

static bool make_sites(void *entry, const void *record) {
  (void)entry;
  return tally_arena_record(*(const struct tally_record_block *)record, "", 0);
}

void tally_counter_add_sites(struct tally_label *label, uint32_t split, uint64_t owner,
                             uint32_t sites) {
  struct tally_record_block record = {
      .block.kind = split ? TALLY_BLOCK_HIST_SITES : TALLY_BLOCK_COUNT_SITES,
      .label = label->id,
      .number = split,
      .sites = sites,
      .owner = owner,
  };
  struct tally_entry key = {.kind = TALLY_ENTRY_SITES, .owner = label, .number = owner};
  tally_index_get(&key, sizeof key, make_sites, &record);
}
