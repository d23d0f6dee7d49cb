/* The reports that `diff` writes, a file for each. */
#ifndef TALLY_GATE_FORMATS_H
#define TALLY_GATE_FORMATS_H

#include "annotate/source_text.h"
#include "gate/diff.h"

#include <stdio.h>

/* `top` limits the rows of each table; 0 leaves that to the format. */
void diff_write_text(FILE *stream, const struct diff *diff, const struct diff_options *options,
                     size_t top);
void diff_write_markdown(FILE *stream, const struct diff *diff, const struct diff_options *options,
                         size_t top);
void diff_write_json(FILE *stream, const struct diff *diff, size_t top);
/* The web report. `titles` say what each side was read from. */
void diff_write_page(FILE *stream, const struct diff *diff, const struct diff_options *options,
                     char *const titles[SIDES], const struct source_options *sources);

#endif
