/* The web page, for `export` and for `diff`. Between its start and its end stands one JSON value.
 */
#ifndef TALLY_EXPORT_HTML_H
#define TALLY_EXPORT_HTML_H

#include "annotate/source_text.h"
#include "export/json_value.h"
#include "query/series.h"

struct html_profile {
  struct profile *profile;
  const char *title;
  const struct source_options *sources;
  const struct timeline *windows;
  bool is_compared; /* each row then gives its record's index, and whether the record is empty */
};

void html_write_start(FILE *stream);
void html_write_end(FILE *stream);

/* Sorts the profile. */
void html_write_profile(FILE *stream, const struct html_profile *shown);
/* Frees the value. */
void html_write_json(FILE *stream, json_object *value);

#endif
