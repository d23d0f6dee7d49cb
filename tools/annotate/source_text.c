#include "annotate/source_text.h"

#include "support/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool source_options_add_map(struct source_options *options, const char *map,
                            struct failure *failure) {
  if (!strchr(map, '='))
    return fail(failure, "--prefix-map needs OLD=NEW, not '%s'", map);
  options->prefix_maps = memory_reserve(options->prefix_maps, &options->prefix_map_capacity,
                                        options->prefix_map_count + 1, sizeof map);
  options->prefix_maps[options->prefix_map_count++] = map;
  return true;
}

/* OLD stands for whole folders. An empty one is the start of every relative path. */
static char *mapped_path(const char *path, const struct source_options *options) {
  for (size_t i = options->prefix_map_count; i-- > 0;) {
    const char *map = options->prefix_maps[i];
    size_t length = strcspn(map, "=");
    const char *replacement = map + length + 1;
    const char *rest = path + length;
    bool fits = length == 0 ? path[0] != '/'
                            : strncmp(path, map, length) == 0 &&
                                  (map[length - 1] == '/' || *rest == '/' || *rest == '\0');
    if (!fits)
      continue;
    rest += strspn(rest, "/");
    bool needs_slash = *replacement && *rest && strchr(replacement, '\0')[-1] != '/';
    return memory_format("%s%s%s", replacement, needs_slash ? "/" : "", rest);
  }
  return memory_copy_text(path);
}

/* Lines end as they do for a C compiler: in LF, CRLF or CR. */
static void split_lines(struct source_text *text, size_t size) {
  size_t capacity = 0;
  char *end = text->bytes + size;
  char *next = text->bytes + (strncmp(text->bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
  while (next < end) {
    text->lines = memory_reserve(text->lines, &capacity, text->line_count + 1, sizeof next);
    text->lines[text->line_count++] = next;
    while (next < end && *next != '\n' && *next != '\r')
      next++;
    size_t ending = next[0] == '\r' && next[1] == '\n' ? 2 : 1;
    *next = '\0';
    next += ending;
  }
}

/* Returns the problem, or NULL. */
static const char *read_lines(struct source_text *text) {
  struct stat status;
  if (stat(text->path, &status) != 0)
    return strerror(errno);
  if (!S_ISREG(status.st_mode))
    return "not a regular file";
  if (status.st_size > SOURCE_MAX_SIZE)
    return "larger than 256 MiB";
  FILE *stream = fopen(text->path, "rbe");
  if (!stream)
    return strerror(errno);
  text->bytes = memory_new((size_t)status.st_size + 1, 1);
  size_t size = fread(text->bytes, 1, (size_t)status.st_size, stream);
  int error = ferror(stream) ? errno : 0;
  fclose(stream);
  if (error)
    return strerror(error);
  text->changed_ns = (int64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec;
  split_lines(text, size);
  return NULL;
}

struct source_text source_text_read(const char *path, const struct source_options *options) {
  struct source_text text = {.path = mapped_path(path, options)};
  const char *problem = options->left_out ? NULL : read_lines(&text);
  if (options->left_out)
    text.problem = memory_copy_text("the source text was left out");
  else if (problem)
    text.problem = memory_format("cannot read %s: %s; --prefix-map OLD=NEW says where it moved",
                                 text.path, problem);
  return text;
}

void source_text_free(struct source_text *text) {
  free(text->path);
  free(text->problem);
  free(text->lines);
  free(text->bytes);
}
