/* Reads lines from a descriptor or from memory, holding little more than the longest at a time.
 * Input that starts as gzip does is decompressed. */
#ifndef TALLY_IO_LINES_H
#define TALLY_IO_LINES_H

#include "support/failure.h"

#include <stddef.h>

enum { LINES_MAX_LENGTH = 16 << 20 };

struct lines {
  const char *path;     /* for messages */
  unsigned long number; /* of the line last returned */
  bool unterminated;    /* that line ended the input without a newline */
  bool holds_nul;       /* that line holds a NUL, so it is longer than it seems */
  int error;            /* why reading stopped early: an errno, or 0 */

  /* The caller may change these two before the first read. */
  size_t left;       /* no more bytes than this are still to be read */
  bool verify_first; /* see gzip_reader_new */

  struct gzip_reader *gzip; /* after the first read, NULL unless the input is compressed */

  /* Read but not yet returned: whole lines up to `whole`, and a part of one up to `end`. */
  char *next, *whole, *end;

  /* The rest is private. */
  char *buffer;
  size_t capacity;
  int descriptor;
  const char *memory;
  bool begun, drained, newline_added;
};

/* `lines` is {0}, or was used before and keeps its buffer. The caller closes the descriptor. */
void lines_open(struct lines *lines, const char *path, int descriptor);
void lines_open_memory(struct lines *lines, const char *path, const char *bytes, size_t size);
void lines_free(struct lines *lines);

/* Reads one more piece, whether or not it ends a line. False if there is no more to read. */
bool lines_read_more(struct lines *lines);

/* Reads on until a whole line lies at `next`. False if there is no more to read. */
bool lines_fill(struct lines *lines);

/* The start of the line that lines_next would return, cut to `size` with its NUL. */
void lines_peek(struct lines *lines, char *head, size_t size);

/* The next line that is not blank, without its line ending or a byte-order mark. The caller may
 * change it, until the next call. NULL at the end of the input or after an error. */
char *lines_next(struct lines *lines);

/* Damage to compressed input shows as nonsense in its text before a checksum proves it. This reads
 * on, up to 128 MiB, and returns what is wrong with the compression, or NULL. */
const char *lines_find_damage(struct lines *lines);

/* Why reading stopped early, if `error` is set. */
const char *lines_error(const struct lines *lines);

/* After lines_next returned NULL: true at the end of the input, else fills `failure`. */
bool lines_ended(const struct lines *lines, struct failure *failure);

#endif
