/* Copies a command's output through unchanged, and finds the texts of --between in it. */
#ifndef TALLY_RUN_TAP_H
#define TALLY_RUN_TAP_H

#include <stdbool.h>
#include <stddef.h>

enum { TAP_MAX_MARKER = 4096, TAP_CHUNK = 65536 };

struct tap {
  int reader; /* -1 once the stream has ended, or if the tap is not in use */
  int writer; /* the command's end; -1 once it has been handed over */
  int destination;
  /* `bytes` holds what was searched without success, as far as a marker could start in it, and from
   * `fresh` what was read last. The search goes on from `position`. */
  size_t position, fresh, size;
  char bytes[TAP_MAX_MARKER + TAP_CHUNK];
};

/* Sets up taps for standard output and standard error. Where both go to one file, only the first is
 * used, and its writer is to replace both, which keeps their order. */
void taps_open(struct tap taps[2]);

/* Reads what is there, without waiting. False if there was nothing. */
bool tap_read(struct tap *tap);
/* Is `marker` in what has not been searched? If so, the search goes on after it. */
bool tap_find(struct tap *tap, const char *marker);
/* Passes on what was read last. Returns 0 or an errno. */
int tap_forward(struct tap *tap);

void tap_close_writer(struct tap *tap);
void tap_close(struct tap *tap);

#endif
