#ifndef TALLY_RENDER_JSON_H
#define TALLY_RENDER_JSON_H

#include "profile/profile.h"

#include <stdio.h>

/* Writes `export --format json`, a record to a line. Sorts the profile. */
void json_write(FILE *stream, struct profile *profile);

#endif
