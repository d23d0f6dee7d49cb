#include "compile/stale.h"

#include "compile/files.h"
#include "support/memory.h"

#include <unistd.h>

/* An output that is gone was moved or archived by its own build, or else cleaned away or replaced
 * since then. Returns whether the record is still of use. */
static bool note_absence(struct artifact *artifact) {
  if (artifact->key == 0 || (artifact->traits & ARTIFACT_MOVED))
    return artifact_has_sources(artifact);
  bool is_cleaned =
      (artifact->traits & ARTIFACT_SETTLED) || ((artifact->traits & ARTIFACT_UNATTENDED) &&
                                                access(path_folder(artifact->output), F_OK) != 0);
  if (is_cleaned || !artifact_has_sources(artifact))
    return false;
  artifact->traits |= ARTIFACT_MOVED;
  artifact_save(artifact);
  return true;
}

static struct artifacts load_useful(const char *folder) {
  struct artifacts artifacts = artifacts_load(folder);
  size_t kept = 0;
  const char *previous = "";
  for (size_t i = 0; i < artifacts.count; i++) {
    struct artifact artifact = artifacts.items[i];
    bool is_replaced = strcmp(artifact.output, previous) == 0;
    previous = artifact.output;
    bool is_useful = true;
    if (is_replaced && artifact.key == 0)
      is_useful = artifact.traits & ARTIFACT_MOVED;
    else if (is_replaced || file_stamp(artifact.output) == 0)
      is_useful = note_absence(&artifact);
    if (is_useful)
      artifacts.items[kept++] = artifact;
    else
      artifact_forget(&artifact);
  }
  artifacts.count = kept;
  return artifacts;
}

/* With libtool, the file that make knows is x.lo for .libs/x.o or x.o, and x for .libs/x. */
static void backdate_libtool_target(const struct artifact *artifact) {
  const char *folder = path_folder(artifact->output), *name = basename(artifact->output);
  const char *dot = strrchr(name, '.');
  bool is_hidden = strcmp(basename(folder), ".libs") == 0;
  if (is_hidden)
    folder = path_folder(folder);
  if (dot && strcmp(dot, ".o") == 0)
    file_backdate(memory_format("%s/%.*s.lo", folder, (int)(dot - name), name));
  else if (is_hidden && (artifact->traits & ARTIFACT_PROGRAM))
    file_backdate(memory_format("%s/%s", folder, name));
}

/* cargo knows nothing of what a build script compiles into its folder `out`. It runs the script
 * again if the file beside that folder, which holds what the script printed, is missing. */
static void forget_cargo_script(const struct artifact *artifact) {
  for (const char *out = artifact->output; (out = strstr(out + 1, "/out/"));) {
    const char *run = memory_format("%.*s", (int)(out - artifact->output), artifact->output);
    if (access(memory_format("%s/root-output", run), F_OK) == 0)
      unlink(memory_format("%s/output", run));
  }
}

/* Only what the compiler made from sources is removed, and only if it is as the compiler left it.
 */
static void invalidate(struct artifact *artifact, bool is_wrong) {
  bool may_remove = is_wrong && artifact->sources.count > 0 && artifact->stamp != 0 &&
                    file_stamp(artifact->output) == artifact->stamp;
  if (artifact->key != 0) {
    artifact->key = 0;
    artifact_save(artifact);
  }
  forget_cargo_script(artifact);
  if (artifact->traits & ARTIFACT_MOVED)
    return;
  backdate_libtool_target(artifact);
  if (!may_remove || unlink(artifact->output) != 0)
    file_backdate(artifact->output);
}

/* An old list changes no count. It is left where a new one would compile sources: in a program that
 * generates them, and in one that is compiled and linked at once, unless that may load a library
 * whose new rules would then look like a mixture. */
static bool needs_new_list(const struct artifact *artifact, const char *wanted, bool has_shared) {
  if (wanted && paths_name_one_file(wanted, artifact->output))
    return true;
  if (artifact->traits & ARTIFACT_GENERATOR)
    return false;
  return has_shared || artifact->sources.count == 0;
}

size_t stale_remove(const char *folder, struct keys *keys, const char *wanted) {
  struct artifacts artifacts = load_useful(folder);
  bool has_shared = false;
  for (size_t i = 0; i < artifacts.count; i++)
    has_shared |= (artifacts.items[i].traits & ARTIFACT_SHARED) != 0;
  size_t count = 0;
  for (size_t i = 0; i < artifacts.count; i++) {
    struct artifact *artifact = &artifacts.items[i];
    bool is_wrong = keys_need_compile(keys, artifact);
    bool has_old_list = (artifact->traits & ARTIFACT_PROGRAM) && artifact->list_key != keys->list;
    if (!is_wrong && !(has_old_list && needs_new_list(artifact, wanted, has_shared)))
      continue;
    invalidate(artifact, is_wrong);
    count += artifact_is_present(artifact);
  }
  return count;
}

struct artifacts stale_settle(const char *folder, uint64_t build_began) {
  struct artifacts artifacts = load_useful(folder);
  for (size_t i = 0; i < artifacts.count; i++) {
    struct artifact *artifact = &artifacts.items[i];
    if (artifact->began < build_began || artifact->key == 0)
      continue;
    artifact->traits |= ARTIFACT_SETTLED;
    if (artifact->sources.count > 0 && !artifact_has_sources(artifact))
      artifact->traits |= ARTIFACT_TEMPORARY_SOURCES;
    artifact->stamp = file_stamp(artifact->output); /* the build may have stripped it */
    artifact_save(artifact);
  }
  return artifacts;
}
