/* Reading a live file: the runtime's arena, mapped by a program that may still be writing it. Link
 * the CMake target `tally_image`. */
#ifndef TALLY_IMAGE_LIVE_FILE_H
#define TALLY_IMAGE_LIVE_FILE_H

#include "image/image.h"
#include "os/pool.h"

/* How many of a file's first bytes tell a live file from a dump. */
enum { TALLY_LIVE_MAGIC_SIZE = 8 };

bool tally_live_has_magic(const void *bytes, size_t size);

/* Takes the next piece of a dump's text. Returns 0, or an errno that ends the conversion. */
typedef int tally_text_sink(void *context, const char *text, size_t size);

/* Both give `sink` the text of one or more whole dumps, with a `running` or `killed` note. They
 * return NULL, or the cause of their failure; the text given so far is then to be thrown away. No
 * input crashes them, and their time and memory are bounded by its size. */

/* Reads the regular file that is open as `fd`, whatever its position, and leaves it open. */
const char *tally_live_read_file(int fd, tally_text_sink *sink, void *context);

/* Reads a copy, such as one from a pipe, whose writer counts as killed. */
const char *tally_live_read_bytes(const void *bytes, size_t size, tally_text_sink *sink,
                                  void *context);

/* Whether the open file is a live file whose program still runs. */
bool tally_live_is_running(int fd);

struct tally_live_copy {
  struct tally_image image;
  struct tally_pool pool;
};

/* Makes a checked copy, which is to be freed even after a failure. Returns NULL, or the cause. */
const char *tally_live_copy(int fd, struct tally_live_copy *copy);
void tally_live_copy_free(struct tally_live_copy *copy);

#endif
