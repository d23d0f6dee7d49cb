/* The small files in which a build keeps what it knows, and the times of files. What writes fails
 * by exiting, and leaves a whole file or the old one. */
#ifndef TALLY_COMPILE_FILES_H
#define TALLY_COMPILE_FILES_H

#include "compile/words.h"

#include <stdint.h>
#include <time.h>

/* Returns the bytes with a NUL after them, or NULL if the file cannot be opened. `length` may be
 * NULL. */
char *file_read(const char *path, size_t *length);
/* The same for all that is left to read from `descriptor`, which it closes. */
char *file_read_descriptor(int descriptor, size_t *length);
void file_write(const char *path, const char *bytes, size_t length);
/* A file that holds `text` already keeps its time. */
void file_update(const char *path, const char *text);

/* A file of fields: each is KEY=VALUE and a NUL. A key may be repeated. No file has no fields. */
struct words fields_read(const char *path);
void fields_write(const char *path, const struct words *fields);
void fields_add(struct words *fields, const char *key, const struct words *values);
struct words fields_values(const struct words *fields, const char *key);
/* The key's first value, or "". */
const char *fields_value(const struct words *fields, const char *key);

int64_t nanoseconds_of(struct timespec time);
/* When the file was last written, in nanoseconds; -1 if there is none. */
int64_t file_time(const char *path);
/* Returns whether it could. */
bool file_set_time(const char *path, int64_t time);
/* Makes a file look older than whatever it is made from. Some tools take time 0 for no file. */
#define FILE_BACKDATED INT64_C(1000000000)
void file_backdate(const char *path);
/* A hash of a regular file's size and time, which tells one version from the next; else 0. */
uint64_t file_stamp(const char *path);

/* Resolves the folder of a file that need not exist. Without that folder, it returns `path`. */
const char *path_absolute(const char *path);
const char *path_folder(const char *path);
/* Whether `path` is `folder` or lies below it. */
bool path_is_within(const char *path, const char *folder);
bool paths_name_one_file(const char *one, const char *other);

#endif
