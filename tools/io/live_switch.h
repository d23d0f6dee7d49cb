/* Switches the records of `standby` rules in running programs, by writing to their live files. */
#ifndef TALLY_IO_LIVE_SWITCH_H
#define TALLY_IO_LIVE_SWITCH_H

#include "io/input.h"

struct switch_request {
  const char *text;
  const struct tally_pattern *pattern; /* compiled from `text` */
  bool on;
};

/* Starts as {0}. The caller frees `names`. */
struct switch_result {
  struct remarks names; /* all that are on standby; the number is 1 for those that were selected */
  size_t selected, processes;
  size_t children_left_out; /* running ones, of a process whose file was named alone */
  bool forgotten; /* the pattern is too long to be kept for libraries that are loaded later */
};

/* Passes over dumps and the files of ended processes, but fails if there is nothing else. After a
 * failure in one file it still switches the others. */
bool live_switch(const struct input_list *files, const struct switch_request *request,
                 struct switch_result *result, struct failure *failure);

#endif
