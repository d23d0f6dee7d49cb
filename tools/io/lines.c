#include "io/lines.h"

#include "io/gzip.h"
#include "support/memory.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Small enough that a piece is still in the processor's cache when it is parsed. */
enum { PIECE_SIZE = 128 << 10 };

void lines_open(struct lines *lines, const char *path, int descriptor) {
  gzip_reader_free(lines->gzip);
  char *buffer = memory_reserve(lines->buffer, &lines->capacity, 2 * (size_t)PIECE_SIZE, 1);
  *lines = (struct lines){.path = path,
                          .next = buffer,
                          .whole = buffer,
                          .end = buffer,
                          .buffer = buffer,
                          .capacity = lines->capacity,
                          .left = SIZE_MAX,
                          .descriptor = descriptor};
}

void lines_open_memory(struct lines *lines, const char *path, const char *bytes, size_t size) {
  lines_open(lines, path, -1);
  lines->memory = bytes;
  lines->left = size;
}

void lines_free(struct lines *lines) {
  gzip_reader_free(lines->gzip);
  free(lines->buffer);
  *lines = (struct lines){0};
}

/* Makes room for a piece, and for a newline after it. */
static void make_room(struct lines *lines) {
  size_t whole = (size_t)(lines->whole - lines->next), held = (size_t)(lines->end - lines->next);
  if (lines->next != lines->buffer)
    memmove(lines->buffer, lines->next, held);
  lines->buffer = memory_reserve(lines->buffer, &lines->capacity, held + PIECE_SIZE + 1, 1);
  lines->next = lines->buffer;
  lines->whole = lines->next + whole;
  lines->end = lines->next + held;
}

static size_t read_bytes(void *state, char *to, size_t room) {
  struct lines *lines = state;
  size_t wanted = lines->left < room ? lines->left : room;
  if (wanted == 0)
    return 0;
  ssize_t size = (ssize_t)wanted;
  if (lines->descriptor < 0) {
    memcpy(to, lines->memory, wanted);
    lines->memory += wanted;
  } else if ((size = TEMP_FAILURE_RETRY(read(lines->descriptor, to, wanted))) < 0) {
    lines->error = errno;
  }
  lines->left = size > 0 ? lines->left - (size_t)size : 0;
  return size > 0 ? (size_t)size : 0;
}

static size_t read_compressed(struct lines *lines) {
  size_t size = gzip_read(lines->gzip, lines->end, PIECE_SIZE);
  if (!lines->error && gzip_damage(lines->gzip))
    lines->error = EBADMSG;
  return size;
}

static size_t read_first_piece(struct lines *lines) {
  lines->begun = true;
  size_t size = read_bytes(lines, lines->end, PIECE_SIZE);
  if (size < GZIP_MAGIC_SIZE)
    size += read_bytes(lines, lines->end + size, PIECE_SIZE - size);
  if (!gzip_has_magic(lines->end, size))
    return size;
  lines->gzip = gzip_reader_new(lines->end, size, read_bytes, lines, lines->verify_first);
  return read_compressed(lines);
}

static size_t read_piece(struct lines *lines) {
  if (!lines->begun)
    return read_first_piece(lines);
  return lines->gzip ? read_compressed(lines) : read_bytes(lines, lines->end, PIECE_SIZE);
}

bool lines_read_more(struct lines *lines) {
  if (lines->drained)
    return false;
  make_room(lines);
  size_t size = read_piece(lines);
  char *last_newline = memrchr(lines->end, '\n', size);
  if (last_newline)
    lines->whole = last_newline + 1;
  lines->end += size;
  lines->drained = size == 0;
  return size > 0;
}

bool lines_fill(struct lines *lines) {
  while (lines->next == lines->whole) {
    if (lines->end - lines->next > LINES_MAX_LENGTH)
      lines->error = EMSGSIZE;
    if (lines->error)
      return false;
    if (lines_read_more(lines))
      continue;
    if (lines->error || lines->next == lines->end)
      return false;
    *lines->end++ = '\n';
    lines->whole = lines->end;
    lines->newline_added = true;
  }
  return true;
}

/* Passes over blank lines, and over a byte-order mark. */
static bool find_text(struct lines *lines) {
  static const char mark[] = "\xEF\xBB\xBF";
  while (lines_fill(lines)) {
    if (*lines->next == *mark && strncmp(lines->next, mark, strlen(mark)) == 0)
      lines->next += strlen(mark);
    char *text = lines->next;
    while (*text == ' ' || *text == '\t' || *text == '\r')
      text++;
    if (*text != '\n')
      return true;
    lines->next = text + 1;
    lines->number++;
  }
  return false;
}

void lines_peek(struct lines *lines, char *head, size_t size) {
  size_t length = find_text(lines) ? (size_t)(lines->whole - lines->next) : 0;
  if (length >= size)
    length = size - 1;
  memcpy(head, lines->next, length);
  head[length] = '\0';
}

char *lines_next(struct lines *lines) {
  if (!find_text(lines))
    return NULL;
  char *line = lines->next, *end = rawmemchr(line, '\n');
  lines->next = end + 1;
  lines->number++;
  lines->unterminated = lines->newline_added && lines->next == lines->end;
  if (end > line && end[-1] == '\r')
    end--;
  *end = '\0';
  lines->holds_nul = line + strlen(line) != end;
  return line;
}

const char *lines_find_damage(struct lines *lines) {
  enum { MOST_PIECES = 1024 };
  for (int i = 0; lines->gzip && i < MOST_PIECES && lines_read_more(lines); i++)
    lines->next = lines->whole = lines->end;
  return lines->gzip && lines->error == EBADMSG ? gzip_damage(lines->gzip) : NULL;
}

const char *lines_error(const struct lines *lines) {
  const char *damage = lines->gzip && lines->error == EBADMSG ? gzip_damage(lines->gzip) : NULL;
  return damage ? damage : strerror(lines->error);
}

bool lines_ended(const struct lines *lines, struct failure *failure) {
  if (lines->error == EMSGSIZE)
    return fail(failure, "the next line is longer than the limit of %d MiB",
                LINES_MAX_LENGTH >> 20);
  return !lines->error || fail(failure, "%s", lines_error(lines));
}
