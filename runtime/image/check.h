/* The one place that distrusts a live file. What passes can be read with no further bounds checks,
 * in time and memory that are linear in its size. */
#ifndef TALLY_IMAGE_CHECK_H
#define TALLY_IMAGE_CHECK_H

#include "image/image.h"

/* Each returns NULL or what is wrong. */

/* Sets `extent` to how many of the file's bytes the segments span. */
const char *tally_check_header(const struct tally_image_header *header, uint64_t file_size,
                               uint64_t *extent);

/* The header must have passed. */
const char *tally_check_blocks(const struct tally_image *image);

#endif
