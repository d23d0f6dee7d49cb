#include "compile/tracking.h"

#include "cli/clock.h"
#include "compile/cache.h"
#include "compile/files.h"
#include "compile/shims.h"
#include "rules/inventory.h"
#include "support/memory.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool is_project_file(const char *output) {
  struct stat status;
  return fnmatch("@(/dev/*|/proc/*|*/-)", output, FNM_EXTMATCH) != 0 &&
         (stat(output, &status) != 0 || S_ISREG(status.st_mode));
}

static struct words absolute_paths(const char *const *paths, size_t count) {
  struct words absolute = {0};
  for (size_t i = 0; i < count; i++)
    WORDS_ADD(&absolute, path_absolute(paths[i]));
  return absolute;
}

static const char *default_output(const struct request *request, const char *source) {
  if (!request->object_suffix || fnmatch("*.@(h|hh|hpp|hxx|H)", source, FNM_EXTMATCH) == 0)
    return memory_format("%s.gch", source);
  const char *name = basename(source), *dot = strrchr(name, '.');
  return memory_format("%.*s%s", (int)(dot ? dot - name : (long)strlen(name)), name,
                       request->object_suffix);
}

struct artifacts tracking_foresee(const char *folder, const struct request *request,
                                  uint64_t link_traits) {
  bool links = link_traits != 0;
  const struct words *sources = &request->sources;
  if (request->makes_no_code || request->is_configure_check || (!links && sources->count == 0))
    return (struct artifacts){0};
  const char *only_output = request->output ? request->output : links ? "a.out" : NULL;
  struct artifacts made = {.count = only_output ? 1 : sources->count};
  made.items = memory_new(made.count, sizeof *made.items);
  for (size_t i = 0; i < made.count; i++) {
    const char *output =
        path_absolute(only_output ? only_output : default_output(request, sources->items[i]));
    if (!is_project_file(output))
      return (struct artifacts){0}; /* NOLINT(clang-analyzer-unix.Malloc) */
    struct words own = only_output ? absolute_paths(sources->items, sources->count)
                                   : absolute_paths(sources->items + i, 1);
    struct artifact *artifact = &made.items[i];
    *artifact = artifact_find(folder, output, &own);
    artifact->working_folder = path_absolute(".");
    artifact->header_folders =
        absolute_paths(request->header_folders.items, request->header_folders.count);
    artifact->traits = link_traits;
  }
  return made;
}

/* Prints what the compiler printed, but for the inventories, which it returns. */
static struct words take_inventories(char *text, size_t length) {
  struct words inventories = {0};
  for (char *end = text + length; text < end;) {
    char *mark = memmem(text, end - text, TALLY_INVENTORY_PREFIX, strlen(TALLY_INVENTORY_PREFIX));
    fwrite(text, 1, (mark ? mark : end) - text, stdout);
    if (!mark)
      break;
    text = strchrnul(mark, '\n');
    *text++ = '\0';
    WORDS_ADD(&inventories, mark + strlen(TALLY_INVENTORY_PREFIX));
  }
  return inventories;
}

static int digit_value(char digit) { return digit <= '9' ? digit - '0' : (digit | ' ') - 'a' + 10; }

static void write_inventory(const char *path, const char *digits) {
  size_t length = strlen(digits) / 2;
  char *bytes = memory_new(length + 1, 1);
  for (size_t i = 0; i < length; i++)
    bytes[i] = (char)((digit_value(digits[2 * i]) * 16) + digit_value(digits[(2 * i) + 1]));
  file_write(path, bytes, length);
  free(bytes);
}

/* If the build is killed from here on, the record says that the output is not to be trusted. */
static void begin(struct artifact *artifact) {
  const char *command = getenv(SHIMS_COMMAND_VARIABLE);
  if (command)
    artifact->command = strtoull(command, NULL, 16);
  else
    artifact->traits |= ARTIFACT_UNATTENDED;
  artifact->began = clock_now();
  artifact->key = artifact->stamp = artifact->left_by = 0;
  artifact_save(artifact);
}

static void save_inventories(struct artifact *artifact, const char *const *inventories,
                             size_t count) {
  artifact->inventories = (struct words){0};
  for (size_t i = 0; i < count; i++)
    write_inventory(artifact_add_inventory(artifact), inventories[i]);
}

static void finish(const char *folder, struct artifact *artifact, struct keys *keys) {
  /* The time of access will show whether the build runs this program. */
  if (artifact->traits & ARTIFACT_PROGRAM)
    utimensat(AT_FDCWD, artifact->output, (struct timespec[]){{0}, {.tv_nsec = UTIME_OMIT}}, 0);
  artifact->key = keys_of(keys, artifact);
  artifact->list_key = keys->list;
  artifact->stamp = file_stamp(artifact->output);
  artifact_save(artifact);
  shims_log(folder, artifact->sources.count > 0 ? SHIMS_COMPILED : SHIMS_LINKED);
}

int tracking_run(const char *folder, struct words *command, const struct jobs *jobs,
                 struct artifacts *made, const struct tally_rules *rules) {
  struct keys keys = keys_create(folder, rules);
  struct cache cache = cache_open(&made->items[0], &keys, jobs, command);
  for (size_t i = 0; i < made->count; i++)
    begin(&made->items[i]);
  if (cache_restore(&cache)) {
    finish(folder, &made->items[0], &keys);
    return 0;
  }
  struct job_result result = jobs_run(command, false);
  struct words inventories = take_inventories(result.output, result.length);
  if (result.status != 0)
    return result.status;
  for (size_t i = 0; i < made->count; i++) {
    if (made->count == 1)
      save_inventories(&made->items[i], inventories.items, inventories.count);
    else if (made->count == inventories.count)
      save_inventories(&made->items[i], inventories.items + i, 1);
    else
      save_inventories(&made->items[i], NULL, 0);
    finish(folder, &made->items[i], &keys);
  }
  cache_store(&cache);
  return 0;
}
