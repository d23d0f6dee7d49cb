#include "compile/cache.h"

#include "common/bytes.h"
#include "compile/files.h"
#include "compile/installation.h"
#include "support/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char *inputs_path(const struct artifact *artifact) {
  return artifact_cache_path(artifact, "inputs");
}

static const char *copy_path(const struct artifact *artifact, struct keys *keys) {
  return artifact_cache_path(artifact, memory_format("%016" PRIx64, keys_of(keys, artifact)));
}

static bool copy_file(const char *from, const char *to) {
  size_t length;
  char *bytes = file_read(from, &length);
  if (!bytes)
    return false;
  file_write(to, bytes, length);
  free(bytes);
  return true;
}

/* Covers the files that the job names, such as a precompiled header. If one is a second output, as
 * with -gsplit-dwarf, each compile changes the hash, so no copy is used. */
static uint64_t hash_job(const struct cache *cache) {
  uint64_t hash = tally_bytes_mix(cache->keys->toolchain, words_hash(cache->job));
  for (size_t i = 1; i < cache->job->count; i++) {
    const char *word = cache->job->items[i];
    const char *path = word[0] == '-' && strchr(word, '=') ? strchr(word, '=') + 1 : word;
    bool is_restored = paths_name_one_file(path, cache->artifact->output) ||
                       is_among(cache->job->items[i - 1], " -dependency-file -MT ");
    hash = tally_bytes_mix(hash, is_restored ? 0 : file_stamp(path));
  }
  return hash;
}

/* `dependencies` is a rule for make. Returns "" if one of its files cannot be found. */
static const char *hash_inputs(const struct cache *cache, const char *dependencies) {
  const char *prerequisites = strstr(dependencies, ": ");
  if (!prerequisites)
    return "";
  struct words files = {0};
  words_split(&files, memory_copy_text(prerequisites + 1));
  uint64_t hash = hash_job(cache);
  /* -MP adds a rule for each header. */
  for (size_t i = 0; i < files.count && strchr(files.items[i], '\0')[-1] != ':'; i++) {
    uint64_t stamp = file_stamp(files.items[i]);
    if (stamp == 0 && strcmp(files.items[i], "\n") != 0)
      return "";
    hash = tally_bytes_mix(hash, stamp);
  }
  return memory_format("%016" PRIx64, hash);
}

struct cache cache_open(const struct artifact *artifact, struct keys *keys, const struct jobs *jobs,
                        struct words *command) {
  if (jobs->count != 1 || jobs->compile.count == 0 || !artifact_has_sources(artifact))
    return (struct cache){0};
  struct cache cache = {artifact, keys, &jobs->compile, NULL, NULL};
  for (size_t i = 1; i < cache.job->count; i++)
    if (strcmp(cache.job->items[i - 1], "-dependency-file") == 0)
      cache.dependency_file = cache.job->items[i];

  /* A compile that new rules did not cause, as after `make clean`, is meant to start afresh. */
  struct words fields = fields_read(inputs_path(artifact));
  const char *dependencies = fields_value(&fields, "dependencies");
  const char *hash = artifact->key == 0 ? hash_inputs(&cache, dependencies) : "";
  if (*hash && strcmp(hash, fields_value(&fields, "hash")) == 0)
    cache.dependencies = dependencies;
  else
    artifact_clear_cache(artifact);
  mkdir(artifact_cache_path(artifact, ""), 0777);

  if (!cache.dependency_file) {
    cache.dependency_file = artifact_cache_path(artifact, "dependencies");
    WORDS_ADD(command, START_OPTIONAL_FLAGS, "-MD", "-MF", cache.dependency_file,
              END_OPTIONAL_FLAGS);
  }
  return cache;
}

bool cache_restore(const struct cache *cache) {
  if (!cache->dependencies ||
      !copy_file(copy_path(cache->artifact, cache->keys), cache->artifact->output))
    return false;
  file_write(cache->dependency_file, cache->dependencies, strlen(cache->dependencies));
  return true;
}

void cache_store(const struct cache *cache) {
  if (!cache->artifact || !keys_may_cache(cache->keys, cache->artifact))
    return;
  if (!cache->dependencies) {
    const char *dependencies =
        file_stamp(cache->dependency_file) ? file_read(cache->dependency_file, NULL) : NULL;
    const char *hash = dependencies ? hash_inputs(cache, dependencies) : "";
    if (!*hash)
      return;
    struct words fields = {0};
    WORDS_ADD(&fields, memory_format("hash=%s", hash),
              memory_format("dependencies=%s", dependencies));
    fields_write(inputs_path(cache->artifact), &fields);
  }
  copy_file(cache->artifact->output, copy_path(cache->artifact, cache->keys));
}

bool cache_holds(const struct artifact *artifact, struct keys *keys) {
  return file_stamp(copy_path(artifact, keys)) != 0;
}
