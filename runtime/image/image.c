#include "image/image.h"

#include "common/buckets.h"

static char *bytes_of(const struct tally_image *image, const struct tally_segment *segment) {
  return image->file ? image->file + segment->offset : (char *)(uintptr_t)segment->address;
}

const struct tally_block *tally_image_next(const struct tally_image *image,
                                           struct tally_cursor *cursor) {
  for (; cursor->segment < image->header->segment_count; cursor->segment++, cursor->offset = 0) {
    const struct tally_segment *segment = &image->header->segments[cursor->segment];
    if (segment->kind != TALLY_SEGMENT_BLOCKS || cursor->offset >= segment->used)
      continue;
    const struct tally_block *block = (const void *)(bytes_of(image, segment) + cursor->offset);
    cursor->offset += block->words * UINT64_C(8);
    return block;
  }
  return NULL;
}

uint64_t *tally_image_cells(const struct tally_image *image, uint64_t address, uint64_t count) {
  for (uint64_t i = image->header->segment_count; i-- > 0;) {
    const struct tally_segment *segment = &image->header->segments[i];
    uint64_t offset = address - segment->address;
    if (segment->kind == TALLY_SEGMENT_CELLS && offset < segment->used && offset % 8 == 0 &&
        count <= (segment->used - offset) / 8)
      return (uint64_t *)(bytes_of(image, segment) + offset);
  }
  return NULL;
}

const struct tally_baseline *tally_image_baseline(const struct tally_image *image) {
  const uint64_t *count = tally_image_cells(image, image->header->baseline, 1);
  if (!count || *count > UINT32_MAX)
    return NULL;
  return (const void *)tally_image_cells(image, image->header->baseline, 1 + *count);
}

uint32_t tally_image_record_cells(uint32_t kind, uint64_t number) {
  static const uint8_t cells[TALLY_BLOCK_KINDS] = {
      [TALLY_BLOCK_NOTES] = TALLY_NOTE_KINDS,  [TALLY_BLOCK_COUNT] = TALLY_SUM_CELLS,
      [TALLY_BLOCK_GAUGE] = TALLY_GAUGE_CELLS, [TALLY_BLOCK_GROUP] = 1,
      [TALLY_BLOCK_EVENT] = TALLY_EVENT_CELLS, [TALLY_BLOCK_TIMER] = TALLY_TIMER_CELLS,
  };
  if (kind == TALLY_BLOCK_HIST || kind == TALLY_BLOCK_PULSE)
    return TALLY_HIST_BUCKETS + tally_bucket_count((uint32_t)number);
  return cells[kind];
}

uint32_t tally_image_probe_cells(const struct tally_table *table, const struct tally_probe *probe) {
  if (probe->key != TALLY_KEY_NONE || probe->slot == TALLY_NO_SLOT)
    return 0;
  if (probe->op == TALLY_OP_HIST)
    return tally_image_record_cells(TALLY_BLOCK_HIST, table->buckets);
  return probe->op == TALLY_OP_SUM ? TALLY_SUM_CELLS : probe->op == TALLY_OP_COUNT;
}
