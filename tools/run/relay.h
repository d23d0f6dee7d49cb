/* Copies a command's output through unchanged, and finds the texts of --between in it. */
#ifndef TALLY_RUN_RELAY_H
#define TALLY_RUN_RELAY_H

#include <stdbool.h>
#include <stddef.h>

enum { RELAY_MAX_MARKER = 4096, RELAY_CHUNK = 65536 };

struct relay {
  int reader; /* -1 once the stream has ended, or if the relay is not in use */
  int writer; /* the command's end; -1 once it has been handed over */
  int destination;
  /* `bytes` holds what was searched without success, as far as a marker could start in it, and from
   * `fresh` what was read last. The search goes on from `position`. */
  size_t position, fresh, size;
  char bytes[RELAY_MAX_MARKER + RELAY_CHUNK];
};

/* Sets up relays for standard output and standard error. Where both go to one file, only the first
 * is used, and its writer is to replace both, which keeps their order. */
void relays_open(struct relay relays[2]);

/* Reads what is there, without waiting. False if there was nothing. */
bool relay_read(struct relay *relay);
/* Is `marker` in what has not been searched? If so, the search goes on after it. */
bool relay_find(struct relay *relay, const char *marker);
/* Passes on what was read last. Returns 0 or an errno. */
int relay_forward(struct relay *relay);

void relay_close_writer(struct relay *relay);
void relay_close(struct relay *relay);

#endif
