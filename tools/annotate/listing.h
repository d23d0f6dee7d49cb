/* What `tally annotate` prints for one file. */
#ifndef TALLY_ANNOTATE_LISTING_H
#define TALLY_ANNOTATE_LISTING_H

#include "annotate/annotation.h"
#include "display/terminal.h"

/* Prints the lines that are within `context` of a marked one; SIZE_MAX gives all. `warning` may be
 * NULL. Marks that have no text are printed all the same. */
void listing_write(const struct terminal *terminal, const struct marked_file *file,
                   const struct source_text *text, const char *warning, size_t context);

#endif
