/* Reads a list of inputs. A second thread merges the later half of a long list meanwhile, so that
 * 900 dumps of 2.3 MB take 0.6 s and not 1.1. If that half holds anything for which order matters,
 * such as damage to report, the thread's work is thrown away and the half is read in turn. */
#include "io/input.h"

#include "io/line_cache.h"
#include "io/source.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>

enum { FILES_WORTH_A_THREAD = 32 };

struct read_ahead {
  char **paths;
  size_t count;
  struct profile merged;
  atomic_size_t done;
  atomic_bool abandoned;
};

static bool can_be_read_twice(const char *path) {
  struct stat status;
  return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static void *read_ahead(void *state) {
  struct read_ahead *ahead = state;
  struct failure failure;
  struct source source = source_begin(&ahead->merged, NULL, &failure);
  line_cache_expect_many(source.cache);
  while (ahead->done < ahead->count && !ahead->abandoned &&
         can_be_read_twice(ahead->paths[ahead->done]) &&
         source_read_path(&source, ahead->paths[ahead->done]))
    ahead->done++;
  source_end(&source);
  return NULL;
}

/* Does adding it whole give just what adding its dumps one by one would? */
static bool adds_in_any_order(struct profile *into, const struct profile *later) {
  for (size_t i = 0; i < later->record_count; i++) {
    const struct record *record = later->records[i];
    if (record->overflow || record->has_reals)
      return false;
    if (record->kind != KIND_HIST)
      continue;
    struct record_key key = record_key(record);
    const struct record *earlier = profile_find(into, &key);
    if (earlier && earlier->hist->split != record->hist->split)
      return false;
  }
  return true;
}

static bool read_range(struct source *source, const struct input_list *list, size_t first,
                       size_t end, const struct read_ahead *ahead) {
  const struct input_hooks *hooks = source->hooks;
  for (size_t i = first; i < end; i++) {
    if (!source_read_path(source, list->paths[i]))
      return false;
    if (hooks->progress)
      hooks->progress(hooks->state, i + 1 + (ahead ? ahead->done : 0), list->count);
  }
  return true;
}

static bool read_list(struct source *source, const struct input_list *list) {
  size_t half = list->count / 2;
  if (list->count < FILES_WORTH_A_THREAD || !source->into || source->hooks->visit ||
      source->hooks->occur)
    return read_range(source, list, 0, list->count, NULL);
  struct read_ahead ahead = {.paths = list->paths + half, .count = list->count - half};
  pthread_t thread;
  if (pthread_create(&thread, NULL, read_ahead, &ahead) != 0)
    return read_range(source, list, 0, list->count, NULL);

  bool read = read_range(source, list, 0, half, &ahead);
  ahead.abandoned = !read;
  pthread_join(thread, NULL);
  if (read && ahead.done == ahead.count && adds_in_any_order(source->into, &ahead.merged))
    return profile_absorb(source->into, &ahead.merged, source->failure);
  profile_free(&ahead.merged);
  return read && read_range(source, list, half, list->count, NULL);
}

bool input_read(struct profile *into, const struct input_list *list,
                const struct input_hooks *hooks, struct failure *failure) {
  struct source source = source_begin(into, hooks, failure);
  if (source.cache && list->count > 2)
    line_cache_expect_many(source.cache);
  bool read = read_list(&source, list);
  source_end(&source);
  return read;
}

bool input_read_file(struct profile *into, const char *path, const struct input_hooks *hooks,
                     struct failure *failure) {
  struct source source = source_begin(into, hooks, failure);
  bool read = source_read_path(&source, path);
  source_end(&source);
  return read;
}

bool input_read_dumps(struct profile *into, const char *path, int descriptor,
                      const struct input_hooks *hooks, struct failure *failure) {
  struct source source = source_begin(into, hooks, failure);
  bool read = source_read_dumps(&source, path, descriptor);
  source_end(&source);
  return read;
}

bool input_read_memory(struct profile *into, const char *bytes, size_t size,
                       const struct input_hooks *hooks, struct failure *failure) {
  struct source source = source_begin(into, hooks, failure);
  bool read = source_read_memory(&source, bytes, size);
  source_end(&source);
  return read;
}
