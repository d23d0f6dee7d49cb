/* The dump format of docs/format.md. */
#ifndef TALLY_IO_DUMP_H
#define TALLY_IO_DUMP_H

#include "io/source.h"

#include <stdio.h>

extern const struct source_format dump_format;

/* Sorts the profile and writes it as one dump. The caller checks the stream for errors. */
void dump_write(FILE *stream, struct profile *profile);

#endif
