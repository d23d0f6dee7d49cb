/* Reading and writing gzip files, through zlib. */
#ifndef TALLY_IO_GZIP_H
#define TALLY_IO_GZIP_H

#include <stdbool.h>
#include <stdio.h>

enum { GZIP_MAGIC_SIZE = 2 };

bool gzip_has_magic(const void *bytes, size_t size);
/* Whether the path ends in `.gz`. */
bool gzip_is_named(const char *path);

/* Supplies up to `size` more compressed bytes, and returns how many; 0 at the end. */
typedef size_t gzip_supplier(void *state, char *to, size_t size);

/* Reads any number of members, of which `head` is the start. A member's checksum comes last, so
 * its text may prove wrong after it was read. With `verify_first`, each member is instead held in
 * memory and checked before any of its text is given out. */
struct gzip_reader *gzip_reader_new(const char *head, size_t size, gzip_supplier *supply,
                                    void *state, bool verify_first);
void gzip_reader_free(struct gzip_reader *reader);

/* Returns how much text it stored: 0 at the end, or once there is damage. */
size_t gzip_read(struct gzip_reader *reader, char *to, size_t size);
/* What is wrong with the bytes so far, or NULL. */
const char *gzip_damage(const struct gzip_reader *reader);

/* A stream that compresses into `descriptor`, and closes it when it is closed itself. It has no
 * descriptor of its own. NULL on failure. */
FILE *gzip_open_writer(int descriptor);

#endif
