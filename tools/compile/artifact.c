#include "compile/artifact.h"

#include "cli/message.h"
#include "compile/files.h"
#include "support/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECORDS "artifacts"
#define NUMBERS(FIELD)                                                                             \
  FIELD(traits) FIELD(key) FIELD(list_key) FIELD(stamp) FIELD(began) FIELD(command) FIELD(left_by)

/* The folder that holds the build's own. */
static const char *project_of(const char *record) {
  return path_folder(path_folder(path_folder(record)));
}

/* The paths under `key`, with those in the project that wrote them moved to where it is now. */
static struct words read_paths(const struct words *fields, const char *key, const char *project) {
  struct words paths = fields_values(fields, key);
  const char *former = fields_value(fields, "project");
  for (size_t i = 0; i < paths.count && strcmp(former, project) != 0; i++)
    if (*former && path_is_within(paths.items[i], former))
      paths.items[i] = memory_format("%s%s", project, paths.items[i] + strlen(former));
  return paths;
}

/* `output` stays NULL if there is no whole record. */
static struct artifact read_record(const char *record) {
  struct artifact artifact = {.record = record};
  const char *project = project_of(record);
  struct words fields = fields_read(record);
  struct words output = read_paths(&fields, "output", project);
  struct words working = read_paths(&fields, "working_folder", project);
  if (output.count != 1 || working.count != 1)
    return artifact;
  artifact.output = output.items[0];
  artifact.working_folder = working.items[0];
  artifact.sources = read_paths(&fields, "source", project);
  artifact.header_folders = read_paths(&fields, "header_folder", project);
#define READ(name) artifact.name = strtoull(fields_value(&fields, #name), NULL, 16);
  NUMBERS(READ)
  size_t inventories = strtoull(fields_value(&fields, "inventories"), NULL, 10);
  while (artifact.inventories.count < inventories && artifact.inventories.count < UINT16_MAX)
    artifact_add_inventory(&artifact);
  return artifact;
}

void artifact_save(const struct artifact *artifact) {
  struct words fields = {0};
  WORDS_ADD(&fields, memory_format("project=%s", project_of(artifact->record)),
            memory_format("output=%s", artifact->output),
            memory_format("working_folder=%s", artifact->working_folder),
            memory_format("inventories=%zu", artifact->inventories.count));
  fields_add(&fields, "source", &artifact->sources);
  fields_add(&fields, "header_folder", &artifact->header_folders);
#define WRITE(name) WORDS_ADD(&fields, memory_format(#name "=%" PRIx64, artifact->name));
  NUMBERS(WRITE)
  fields_write(artifact->record, &fields);
}

static int compare(const void *left, const void *right) {
  const struct artifact *a = left, *b = right;
  int order = strcmp(a->output, b->output);
  return order ? order : (a->began < b->began) - (a->began > b->began);
}

struct artifacts artifacts_load(const char *folder) {
  struct artifacts artifacts = {0};
  size_t capacity = 0;
  char *path = memory_format("%s/" RECORDS, folder);
  DIR *records = opendir(path);
  for (struct dirent *entry; records && (entry = readdir(records));) {
    if (strchr(entry->d_name, '.'))
      continue;
    artifacts.items =
        memory_reserve(artifacts.items, &capacity, artifacts.count + 1, sizeof *artifacts.items);
    artifacts.items[artifacts.count] = read_record(memory_format("%s/%s", path, entry->d_name));
    artifacts.count += artifacts.items[artifacts.count].output != NULL;
  }
  if (records)
    closedir(records);
  free(path);
  if (artifacts.count > 0)
    qsort(artifacts.items, artifacts.count, sizeof *artifacts.items, compare);
  return artifacts;
}

/* The sources are a part of the name, as a build may compile many to one temporary object. */
struct artifact artifact_find(const char *folder, const char *output, const struct words *sources) {
  struct words identity = {0};
  WORDS_ADD(&identity, output);
  words_append(&identity, sources->items, sources->count);
  struct artifact artifact =
      read_record(memory_format("%s/" RECORDS "/%016" PRIx64, folder, words_hash(&identity)));
  artifact.output = output;
  artifact.sources = *sources;
  return artifact;
}

const char *artifact_add_inventory(struct artifact *artifact) {
  const char *path = memory_format("%s.%zu", artifact->record, artifact->inventories.count);
  WORDS_ADD(&artifact->inventories, path);
  return path;
}

const char *artifact_cache_path(const struct artifact *artifact, const char *name) {
  return memory_format("%s.cache/%s", artifact->record, name);
}

void artifact_clear_cache(const struct artifact *artifact) {
  const char *path = artifact_cache_path(artifact, "");
  DIR *copies = opendir(path);
  if (!copies)
    return;
  for (struct dirent *entry; (entry = readdir(copies));)
    unlinkat(dirfd(copies), entry->d_name, 0);
  closedir(copies);
  rmdir(path);
}

void artifact_forget(const struct artifact *artifact) {
  artifact_clear_cache(artifact);
  unlink(artifact->record);
  for (size_t i = 0; i < artifact->inventories.count; i++)
    unlink(artifact->inventories.items[i]);
}

bool artifact_has_sources(const struct artifact *artifact) {
  for (size_t i = 0; i < artifact->sources.count; i++)
    if (access(artifact->sources.items[i], F_OK) != 0)
      return false;
  return artifact->sources.count > 0;
}

bool artifact_is_present(const struct artifact *artifact) {
  bool was_dropped = artifact->left_by != 0 && artifact->left_by == artifact->command;
  return !was_dropped &&
         ((artifact->traits & ARTIFACT_TEMPORARY_SOURCES) || artifact_has_sources(artifact));
}

struct inventories artifacts_open_inventories(const struct artifacts *artifacts) {
  struct inventories all = {.is_complete = true};
  size_t capacity = 0;
  for (size_t i = 0; i < artifacts->count; i++) {
    const struct artifact *artifact = &artifacts->items[i];
    if (!artifact_is_present(artifact))
      continue;
    all.is_complete &=
        artifact->stamp != 0 || artifact->key != 0 || artifact->inventories.count > 0;
    for (size_t n = 0; n < artifact->inventories.count; n++) {
      all.items = memory_reserve(all.items, &capacity, all.count + 1, sizeof *all.items);
      bool is_open = inventory_open(&all.items[all.count], artifact->inventories.items[n]);
      all.count += is_open;
      all.is_complete &= is_open;
    }
  }
  return all;
}

/* A file system without locks is used without them. */
static int lock_records(const char *folder, int operation) {
  char *path = memory_format("%s/" RECORDS, folder);
  mkdir(folder, 0777);
  mkdir(path, 0777);
  int descriptor = open(path, O_RDONLY | O_DIRECTORY);
  if (descriptor < 0)
    cli_fail("%s: %s", path, strerror(errno));
  free(path);
  flock(descriptor, operation);
  return descriptor;
}

void artifacts_lock_for_compiling(const char *folder) { lock_records(folder, LOCK_SH); }

int artifacts_lock_for_removing(const char *folder) { return lock_records(folder, LOCK_EX); }
