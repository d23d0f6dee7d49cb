#include "io/gzip.h"

#include "support/memory.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { PIECE_SIZE = 32 << 10, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

static const char magic[] = "\x1f\x8b";

struct gzip_reader {
  z_stream stream;
  gzip_supplier *supply;
  void *state;
  char *input;
  size_t used, size, capacity;
  bool verify_first, verifying, in_member;
  const char *damage;
};

bool gzip_has_magic(const void *bytes, size_t size) {
  return size >= GZIP_MAGIC_SIZE && memcmp(bytes, magic, GZIP_MAGIC_SIZE) == 0;
}

bool gzip_is_named(const char *path) {
  const char *extension = strrchr(path, '.');
  return extension && strcmp(extension, ".gz") == 0;
}

struct gzip_reader *gzip_reader_new(const char *head, size_t size, gzip_supplier *supply,
                                    void *state, bool verify_first) {
  struct gzip_reader *reader = memory_new(1, sizeof *reader);
  *reader = (struct gzip_reader){
      .supply = supply, .state = state, .size = size, .verify_first = verify_first};
  reader->input = memcpy(memory_reserve(NULL, &reader->capacity, size, 1), head, size);
  if (inflateInit2(&reader->stream, GZIP_WINDOW_BITS) != Z_OK)
    memory_exhausted();
  return reader;
}

void gzip_reader_free(struct gzip_reader *reader) {
  if (!reader)
    return;
  inflateEnd(&reader->stream);
  free(reader->input);
  free(reader);
}

static bool has_input(struct gzip_reader *reader) {
  if (reader->used < reader->size)
    return true;
  if (!reader->verifying)
    reader->used = reader->size = 0;
  reader->input = memory_reserve(reader->input, &reader->capacity, reader->size + PIECE_SIZE, 1);
  reader->size += reader->supply(reader->state, reader->input + reader->size, PIECE_SIZE);
  return reader->used < reader->size;
}

static size_t inflate_piece(struct gzip_reader *reader, char *to, size_t size) {
  z_stream *stream = &reader->stream;
  if (!has_input(reader)) {
    reader->damage = "the gzip data is cut short";
    return 0;
  }
  size_t held = reader->size - reader->used;
  stream->next_in = (Bytef *)reader->input + reader->used;
  stream->avail_in = held < PIECE_SIZE ? (uInt)held : PIECE_SIZE;
  stream->next_out = (Bytef *)to;
  stream->avail_out = (uInt)size;
  int result = inflate(stream, Z_NO_FLUSH);
  reader->used = (size_t)((char *)stream->next_in - reader->input);
  reader->in_member = result != Z_STREAM_END;
  if (result == Z_MEM_ERROR)
    memory_exhausted();
  if (result != Z_OK && result != Z_STREAM_END)
    reader->damage = "the gzip data is damaged";
  return reader->damage ? 0 : size - stream->avail_out;
}

static void rewind_to(struct gzip_reader *reader, size_t member_start) {
  inflateReset(&reader->stream);
  reader->used = member_start;
  reader->in_member = true;
}

/* False at the end. Zeros after a member are padding, as they are for gzip itself. */
static bool begin_member(struct gzip_reader *reader, char *scratch, size_t size) {
  for (;; reader->used++) {
    if (!has_input(reader))
      return false;
    if (reader->input[reader->used])
      break;
  }
  size_t start = reader->used;
  if (reader->input[start] != magic[0])
    reader->damage = "the gzip data is followed by bytes that are not compressed";
  rewind_to(reader, start);
  if (reader->verify_first) {
    reader->verifying = true;
    while (reader->in_member && !reader->damage)
      inflate_piece(reader, scratch, size);
    reader->verifying = false;
    rewind_to(reader, start);
  }
  return !reader->damage;
}

size_t gzip_read(struct gzip_reader *reader, char *to, size_t size) {
  size_t stored = 0;
  while (!stored && !reader->damage && (reader->in_member || begin_member(reader, to, size)))
    stored = inflate_piece(reader, to, size);
  return stored;
}

const char *gzip_damage(const struct gzip_reader *reader) { return reader->damage; }

static ssize_t write_compressed(void *file, const char *text, size_t size) {
  return (ssize_t)gzfwrite(text, 1, size, file);
}

static int close_compressed(void *file) { return gzclose(file) == Z_OK ? 0 : EOF; }

FILE *gzip_open_writer(int descriptor) {
  gzFile file = gzdopen(descriptor, "wb");
  cookie_io_functions_t functions = {.write = write_compressed, .close = close_compressed};
  return file ? fopencookie(file, "w", functions) : NULL;
}
