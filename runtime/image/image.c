#include "image/image.h"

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
