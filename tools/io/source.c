/* Opens each input, and hands it to the reader of its format. */
#include "io/source.h"

#include "image/live_file.h"
#include "io/dump.h"
#include "io/line_cache.h"
#include "io/logs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* What none of them recognizes goes to the first, which says what is wrong with it. */
static const struct source_format *const formats[] = {
    &dump_format,
    &log_format,
    &ev_format,
};

bool source_deliver(struct source *source, struct profile *part) {
  const struct input_hooks *hooks = source->hooks;
  bool delivered = !hooks->visit || hooks->visit(hooks->state, part, source->failure);
  if (delivered && source->into && !profile_absorb(source->into, part, source->failure))
    delivered = fail(source->failure, "%s: %s", source->lines.path, source->failure->text);
  profile_free(part);
  return delivered;
}

static bool skip(const struct source *source) {
  if (source->hooks->skip)
    source->hooks->skip(source->hooks->state, source->failure);
  return source->hooks->skip != NULL;
}

bool source_reject(struct source *source) {
  fail_at(source->failure, source->lines.path, source->lines.number ? source->lines.number : 1);
  return skip(source);
}

static bool reject_file(const struct source *source, const char *path, const char *cause) {
  fail(source->failure, "%s: %s", path, cause);
  return skip(source);
}

static int append_text(void *stream, const char *text, size_t size) {
  return fwrite(text, 1, size, stream) == size ? 0 : ENOMEM;
}

/* A file says whether its writer lives; a compressed copy, or one from a pipe, cannot. */
static const char *convert_live(struct lines *lines, int descriptor, FILE *text) {
  struct stat status;
  if (!lines->gzip && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
    return tally_live_read_file(descriptor, append_text, text);
  while (lines_read_more(lines))
    continue;
  if (lines->error)
    return lines_error(lines);
  return tally_live_read_bytes(lines->next, (size_t)(lines->end - lines->next), append_text, text);
}

static bool read_live(struct source *source, int descriptor) {
  char *text = NULL;
  size_t size = 0;
  FILE *stream = memory_open_stream(&text, &size);
  const char *path = source->lines.path, *cause = convert_live(&source->lines, descriptor, stream);
  if (fclose(stream) != 0)
    memory_exhausted();
  lines_open_memory(&source->lines, path, text, size);
  bool read = cause ? reject_file(source, path, cause) : dump_format.read(source);
  free(text);
  return read;
}

static bool read_any_format(struct source *source, int descriptor) {
  struct lines *lines = &source->lines;
  while (lines->end - lines->next < TALLY_LIVE_MAGIC_SIZE && lines_read_more(lines))
    continue;
  if (lines->error)
    return reject_file(source, lines->path, lines_error(lines));
  if (tally_live_has_magic(lines->next, (size_t)(lines->end - lines->next)))
    return read_live(source, descriptor);

  char head[64];
  lines_peek(lines, head, sizeof head);
  for (size_t i = 0; i < sizeof formats / sizeof(struct source_format *); i++)
    if (formats[i]->recognizes(head))
      return formats[i]->read(source);
  return formats[0]->read(source);
}

/* Puts the true cause in place of what a format's reader made of damaged gzip data. */
static bool explain_failure(struct source *source) {
  const char *damage = lines_find_damage(&source->lines);
  return damage && fail(source->failure, "%s: %s", source->lines.path, damage);
}

static bool read_opened(struct source *source, int descriptor) {
  /* Reading goes on after a skip, so what was merged before it must be right. */
  source->lines.verify_first = source->hooks->skip != NULL;
  return read_any_format(source, descriptor) || explain_failure(source);
}

/* A program that appends to a file locks it meanwhile. Reading no further than the file reached
 * between two appends never meets half a dump, and holds up no program. */
static size_t settled_size(int descriptor) {
  enum { TRIES = 1000, PAUSE_US = 1000 };
  for (int i = 0; i < TRIES && flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
       i++)
    usleep(PAUSE_US);
  struct stat status;
  bool known = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
  flock(descriptor, LOCK_UN);
  return known ? (size_t)status.st_size : SIZE_MAX;
}

bool source_read_path(struct source *source, const char *path) {
  bool standard = strcmp(path, "-") == 0;
  int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return reject_file(source, path, strerror(errno));
  lines_open(&source->lines, standard ? "standard input" : path, descriptor);
  if (!standard)
    source->lines.left = settled_size(descriptor);
  bool read = read_opened(source, descriptor);
  if (!standard)
    close(descriptor);
  return read;
}

bool source_read_dumps(struct source *source, const char *path, int descriptor) {
  lines_open(&source->lines, path, descriptor);
  return dump_format.read(source) || explain_failure(source);
}

bool source_read_memory(struct source *source, const char *bytes, size_t size) {
  lines_open_memory(&source->lines, "memory", bytes, size);
  return read_opened(source, -1);
}

struct source source_begin(struct profile *into, const struct input_hooks *hooks,
                           struct failure *failure) {
  static const struct input_hooks no_hooks = {0};
  struct source source = {.hooks = hooks ? hooks : &no_hooks, .into = into, .failure = failure};
  if (into && !source.hooks->visit)
    source.cache = line_cache_new(into);
  return source;
}

void source_end(struct source *source) {
  line_cache_free(source->cache);
  lines_free(&source->lines);
}
