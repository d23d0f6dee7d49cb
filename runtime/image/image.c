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

struct tally_block_shape tally_image_shape(enum tally_block_kind kind) {
  typedef struct tally_block_shape shape;
  switch (kind) {
  case TALLY_BLOCK_COUNT:
    return (shape){KIND_COUNT, kind, TALLY_SUM_CELLS, true};
  case TALLY_BLOCK_COUNT_SITES:
    return (shape){KIND_COUNT, kind, 0, true};
  case TALLY_BLOCK_HIST:
    return (shape){KIND_HIST, kind, TALLY_HIST_BUCKETS, true};
  case TALLY_BLOCK_PULSE:
    return (shape){KIND_HIST, TALLY_BLOCK_GROUP, TALLY_HIST_BUCKETS, true};
  case TALLY_BLOCK_HIST_SITES:
    return (shape){KIND_HIST, kind, 0, true};
  case TALLY_BLOCK_GAUGE:
    return (shape){KIND_GAUGE, TALLY_BLOCK_GROUP, TALLY_GAUGE_CELLS, true};
  case TALLY_BLOCK_TIMER:
    return (shape){KIND_TIMER, kind, TALLY_TIMER_CELLS, true};
  case TALLY_BLOCK_EVENT:
    return (shape){KIND_EVENT, TALLY_BLOCK_CONTEXT, TALLY_EVENT_CELLS, true};
  case TALLY_BLOCK_CONTEXT:
    return (shape){TALLY_NO_KIND, kind, 0, true};
  case TALLY_BLOCK_GROUP:
    return (shape){TALLY_NO_KIND, kind, 1, false};
  case TALLY_BLOCK_NOTES:
    return (shape){TALLY_NO_KIND, kind, TALLY_FIRST_NOTES, false};
  case TALLY_BLOCK_LABEL:
  case TALLY_BLOCK_MODULE:
  case TALLY_BLOCK_SHARD:
  case TALLY_BLOCK_PRE_EXEC:
  case TALLY_BLOCK_KINDS:
    break;
  }
  return (shape){TALLY_NO_KIND, kind, 0, false};
}

uint32_t tally_image_record_cells(uint32_t kind, uint64_t number) {
  struct tally_block_shape shape = tally_image_shape(kind);
  if (kind == TALLY_BLOCK_NOTES)
    return shape.cells + (uint32_t)number;
  bool has_buckets = shape.feeds == KIND_HIST && shape.cells > 0;
  return shape.cells + (has_buckets ? tally_bucket_count((uint32_t)number) : 0);
}

uint32_t tally_image_probe_cells(const struct tally_table *table, const struct tally_probe *probe) {
  if (probe->key != TALLY_KEY_NONE || probe->slot == TALLY_NO_SLOT)
    return 0;
  if (probe->op == TALLY_OP_HIST)
    return tally_image_record_cells(TALLY_BLOCK_HIST, table->buckets);
  return probe->op == TALLY_OP_SUM ? TALLY_SUM_CELLS : probe->op == TALLY_OP_COUNT;
}
