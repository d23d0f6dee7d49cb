/* What a profile says about each line of source: a count, and remarks such as a branch's ratio. */
#ifndef TALLY_ANNOTATE_ANNOTATION_H
#define TALLY_ANNOTATE_ANNOTATION_H

#include "annotate/source_text.h"
#include "profile/profile.h"

struct line_mark {
  uint32_t line;
  bool counted;
  int64_t count;
  const char **remarks; /* may hold users' text, unescaped */
  size_t remark_count;
};

struct marked_file {
  const char *path;
  struct line_mark *marks; /* by line; none if no record of the file knows its line */
  size_t mark_count;
};

/* It points into the profile. */
struct annotation {
  struct marked_file *files; /* every file that a record names, by path */
  size_t file_count;
  struct line_mark *marks;
  struct pool pool;
};

/* Sorts the profile. */
struct annotation annotation_build(struct profile *profile);
/* `path` must be that of a record. */
size_t annotation_file_index(const struct annotation *annotation, const char *path);
void annotation_free(struct annotation *annotation);

/* Why the text may not be what was compiled, or NULL. */
const char *annotation_warning(const struct profile *profile, const struct marked_file *file,
                               const struct source_text *text);

#endif
