#include "io/live_switch.h"

#include "common/atomics.h"
#include "image/live_file.h"
#include "image/switches.h"
#include "profile/name_match.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Everything is read from a checked copy, and only written in the file itself. */
struct live_file {
  struct tally_live_copy copy;
  char *mapping;
  size_t size;
};

static bool open_live_file(struct live_file *file, int fd, struct failure *failure) {
  *file = (struct live_file){.mapping = MAP_FAILED};
  const char *cause = tally_live_copy(fd, &file->copy);
  if (cause)
    return fail(failure, "%s", cause);
  struct stat status;
  if (fstat(fd, &status) == 0) {
    file->size = (size_t)status.st_size;
    file->mapping = mmap(NULL, file->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  }
  return file->mapping != MAP_FAILED || fail(failure, "%s", strerror(errno));
}

static void close_live_file(struct live_file *file) {
  if (file->mapping != MAP_FAILED)
    munmap(file->mapping, file->size);
  tally_live_copy_free(&file->copy);
}

static void *in_mapping(const struct live_file *file, const void *in_copy) {
  return file->mapping + ((const char *)in_copy - file->copy.image.file);
}

/* NULL in a program that has nothing on standby. */
static struct tally_requests *find_requests(const struct live_file *file) {
  struct tally_cursor cursor = {0, 0};
  for (const struct tally_block *block; (block = tally_image_next(&file->copy.image, &cursor));)
    if (block->kind == TALLY_BLOCK_REQUESTS &&
        block->words > (sizeof(struct tally_record_block) + sizeof(struct tally_requests)) / 8)
      return in_mapping(file, tally_record_block_text((const void *)block));
  return NULL;
}

/* The place that has the same pattern, or else the oldest. */
static struct tally_request *place_for(struct tally_requests *requests, const char *text) {
  struct tally_request *oldest = requests->latest;
  for (size_t i = 0; i < TALLY_REMEMBERED_REQUESTS; i++) {
    struct tally_request *place = &requests->latest[i];
    if (strncmp(place->pattern, text, sizeof place->pattern) == 0)
      return place;
    if (TALLY_LOAD(place->order) < TALLY_LOAD(oldest->order))
      oldest = place;
  }
  return oldest;
}

static bool remember(struct tally_requests *requests, const struct switch_request *request) {
  uint64_t order = tally_order(TALLY_ADD(requests->serial, 1), request->on);
  if (strlen(request->text) >= TALLY_REMEMBERED_PATTERN_SIZE)
    return false;
  struct tally_request *place = place_for(requests, request->text);
  if (strcmp(place->pattern, request->text) != 0) {
    TALLY_PUBLISH(place->order, 0);
    memcpy(place->pattern, request->text, strlen(request->text) + 1);
  }
  TALLY_PUBLISH(place->order, order);
  return true;
}

static void switch_module(struct tally_switches switches, const struct switch_request *request,
                          uint64_t now_ns, struct switch_result *result) {
  const struct tally_table *table = switches.table;
  const struct tally_probe *all = tally_table_array(table, table->probes);
  uint32_t *probes = memory_new((size_t)table->probes.count + 1, sizeof *probes);
  for (uint32_t i = tally_switches_select(table, NULL, probes); i-- > 0;) {
    const char *name = tally_table_string(table, all[probes[i]].name);
    struct remark *known = remarks_add(&result->names, name);
    if (!name_matches(request->pattern, name, WILDCARDS_SEE_ALL_SPELLINGS))
      continue;
    tally_switch_set(switches, probes[i], request->on, now_ns);
    result->selected += known->number == 0;
    known->number = 1;
  }
  free(probes);
}

/* The cells that a module's threads share are its first shard, which follows its block. */
static void switch_modules(const struct live_file *file, const struct switch_request *request,
                           struct switch_result *result) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  uint64_t now_ns = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
  const struct tally_table *table = NULL;
  struct tally_cursor cursor = {0, 0};
  for (const struct tally_block *block; (block = tally_image_next(&file->copy.image, &cursor));) {
    const struct tally_shard_block *shard = (const void *)block;
    if (table && block->kind == TALLY_BLOCK_SHARD && shard->count == table->cell_count) {
      void *cells =
          in_mapping(file, tally_image_cells(&file->copy.image, shard->cells, shard->count));
      switch_module((struct tally_switches){table, cells}, request, now_ns, result);
    }
    table = block->kind == TALLY_BLOCK_MODULE ? tally_image_table((const void *)block) : NULL;
  }
}

/* The request is left in the file before the modules are listed, so a library that is being loaded
 * either finds the request or is found. */
static bool switch_process(int fd, const struct switch_request *request,
                           struct switch_result *result, struct failure *failure) {
  struct live_file before, after;
  bool done = open_live_file(&before, fd, failure);
  struct tally_requests *requests = done ? find_requests(&before) : NULL;
  if (requests) {
    result->forgotten |= !remember(requests, request);
    done = open_live_file(&after, fd, failure);
    if (done)
      switch_modules(&after, request, result);
    TALLY_ADD(requests->serial, 1);
    close_live_file(&after);
  }
  close_live_file(&before);
  result->processes += done;
  return done;
}

/* Returns 1 or 0, or -1 with errno set. */
static int is_running(const char *path) {
  int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0)
    return -1;
  bool running = tally_live_is_running(fd);
  close(fd);
  return running;
}

/* A process that has `out.tally` gives each child `out.PID.tally`. */
static size_t count_running_children(const char *path) {
  const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  const char *dot = strrchr(name, '.'), *extension = dot && dot > name ? dot : strchr(name, '\0');
  char *pattern = memory_new(2 * strlen(path) + sizeof ".[0-9]*", 1), *end = pattern;
  for (const char *at = path; *at || at == extension; at++) {
    if (at == extension)
      end = stpcpy(end, ".[0-9]*");
    if (!*at)
      break;
    if (strchr("*?[\\", *at))
      *end++ = '\\';
    *end++ = *at;
  }
  glob_t found = {0};
  size_t count = 0;
  glob(pattern, 0, NULL, &found);
  for (size_t i = 0; i < found.gl_pathc; i++)
    count += is_running(found.gl_pathv[i]) == 1;
  globfree(&found);
  free(pattern);
  return count;
}

/* Only a running program's file has to be writable. */
static bool switch_file(const char *path, const struct switch_request *request,
                        struct switch_result *result, struct failure *failure) {
  int running = is_running(path);
  if (running == 0)
    return true;
  int fd = running < 0 ? -1 : open(path, O_RDWR | O_CLOEXEC);
  if (fd < 0)
    return fail(failure, "cannot switch %s: %s", path, strerror(errno));
  bool done = switch_process(fd, request, result, failure);
  close(fd);
  return done || fail(failure, "cannot switch %s: %s", path, failure->text);
}

bool live_switch(const struct input_list *files, const struct switch_request *request,
                 struct switch_result *result, struct failure *failure) {
  bool done = true;
  for (size_t i = 0; i < files->count; i++)
    done &= switch_file(files->paths[i], request, result, failure);
  if (files->count == 1)
    result->children_left_out = count_running_children(files->paths[0]);
  if (!done || result->processes)
    return done;
  if (result->children_left_out)
    return fail(failure,
                "the process of %s has ended, but a child of it runs with a file of its own; "
                "name their folder",
                files->paths[0]);
  return fail(
      failure, "%s %s the live file of a running program; start the program with TALLY_LIVE=1",
      files->count == 1 ? files->paths[0] : "none of those", files->count == 1 ? "is not" : "is");
}
