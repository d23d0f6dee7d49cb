/* A comparison in words and figures, which every format for people shares. */
#ifndef TALLY_GATE_WORDING_H
#define TALLY_GATE_WORDING_H

#include "display/terminal.h"
#include "gate/diff.h"
#include "query/short_names.h"

/* The name of a change's record or family, with a timer's path, an event's context and, if that is
 * needed, the file. Paths are shown as by `terminal`. The caller frees it. */
char *change_label(struct short_names *names, const struct terminal *terminal,
                   const struct change *change);

/* The old name and the new, shortened. The caller frees both. */
void rename_labels(struct short_names *names, const struct rename *rename, char *labels[SIDES]);

/* Each is "" if there is nothing to say. */
struct cells {
  struct number_text means[SIDES];
  char amount[64], percent[64];
  struct number_text spread;
  char verdict[128]; /* such as "FAIL, missing" */
};

struct cells change_cells(const struct diff *diff, const struct change *change);

/* The standard deviation over the mean, on the side where that is greater; negative if unknown. */
double change_spread(const struct change *change);

/* Changes that follow each other and make one table. */
struct section_of_changes {
  const char *title;
  struct change *const *changes;
  size_t count;
};

/* Start with {0}. False after the last. */
bool diff_next_section(const struct diff *diff, struct section_of_changes *section);

enum tone { TONE_PLAIN, TONE_NOTE, TONE_LOSS, TONE_PASSED, TONE_FAILED };

/* Calls `say` with each sentence that follows the tables. A note or a loss is a clause, without a
 * capital or a full stop. The gate's verdict is last. Sentences hold users' text, unescaped. */
void diff_describe(const struct diff *diff, const struct diff_options *options,
                   void (*say)(void *state, enum tone tone, const char *sentence), void *state);

/* "Old: 3 runs. New: 1 run." The caller frees it. */
char *diff_runs_text(const struct diff *diff);

#endif
