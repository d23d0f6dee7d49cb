/* A rebuild removes the artifacts that the rules change, and runs the build command, which makes
 * them again. Some may be left over: the build moved them out of reach, another command made them,
 * or they are no longer a part of the project. A second round, in which their sources look new,
 * tells these apart. */
#include "rebuild/rebuild.h"

#include "cli/clock.h"
#include "cli/message.h"
#include "compile/files.h"
#include "compile/shims.h"
#include "compile/stale.h"
#include "rebuild/progress.h"
#include "rebuild/scan.h"
#include "rebuild/setup.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Empty files that are kept for their times: of the first build, of the earliest build that has not
 * succeeded since one did, and of the end of the latest that did. */
#define FIRST_BUILD "%s/first-build"
#define UNFINISHED "%s/unfinished"
#define FINISHED "%s/finished"

#define ADVICE "clean the build and run 'tally build' again"

void rebuild_lock(const char *folder) {
  int descriptor = open(folder, O_RDONLY | O_CLOEXEC);
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
    return;
  cli_say("waiting for another 'tally build' or 'tally ask' in %s", path_folder(folder));
  flock(descriptor, LOCK_EX);
}

struct command rebuild_remembered_command(const char *folder) {
  struct command command = command_recall(folder, 0);
  if (command.arguments.count == 0)
    cli_fail("no build command is remembered in %s; run one, as in 'tally build -- make'", folder);
  return command;
}

bool rebuild_has_edits(const char *folder, const struct artifacts *artifacts) {
  return scan_last_edit(path_folder(folder), artifacts) >=
         file_time(memory_format(FINISHED, folder));
}

/* A build that is killed may leave an archive half written, which make would take for a new one. */
static void distrust_archives(const char *folder) {
  int64_t began = file_time(memory_format(UNFINISHED, folder));
  if (began < 0)
    return;
  struct artifacts artifacts = artifacts_load(folder);
  struct words archives = scan_products(&artifacts, "*.a", began - 1, NEVER);
  for (size_t i = 0; i < archives.count; i++)
    file_backdate(archives.items[i]);
}

/* Returns how many sources are to be compiled. */
static size_t prepare(const struct rebuild *request) {
  const char *folder = request->folder;
  int lock = artifacts_lock_for_removing(folder);
  distrust_archives(folder);
  file_update(memory_format(FIRST_BUILD, folder), "");
  file_update(memory_format(UNFINISHED, folder), "");
  shims_write(folder, request->rules, request->command.is_remembered);
  shims_clear_log(folder);
  struct keys keys = keys_create(folder, request->rules->parsed);
  size_t count = stale_remove(folder, &keys, request->wanted);
  close(lock);
  return count;
}

/* A command that `repeats` goes without its steps of set-up. If it then fails before any compiler
 * starts, what they made must be gone. */
static bool run(struct progress *progress, const struct command *command, bool repeats) {
  struct command shorter = *command;
  shorter.arguments = repeats ? setup_leave_out(&command->arguments) : (struct words){0};
  bool runs_whole = shorter.arguments.count == 0;
  if (!runs_whole) {
    size_t started = shims_count(progress->folder, SHIMS_STARTED);
    runs_whole = !progress_run(progress, &shorter) && progress->child.interruptions == 0 &&
                 shims_count(progress->folder, SHIMS_STARTED) == started;
  }
  if (runs_whole)
    progress_run(progress, command);
  progress_show_output(progress);
  return progress->child.status == 0;
}

/* The command that should have a second look at an artifact, or 0. */
static uint64_t second_look(const struct rebuild *request, const struct artifact *artifact) {
  if (!artifact_has_sources(artifact) || !artifact_is_present(artifact))
    return 0;
  bool goes_to_maker = request->command.is_remembered && artifact->command != 0;
  uint64_t command = goes_to_maker ? artifact->command : request->command.id;
  bool is_edited = command != request->command.id &&
                   file_time(artifact->sources.items[0]) > (int64_t)artifact->began;
  return (artifact->key == 0 || is_edited) && artifact->left_by != command ? command : 0;
}

struct renewed_source {
  const char *path;
  int64_t own_time, new_time;
};

/* Runs the other commands that made some of `left`, and then the request's own. */
static bool run_makers(const struct rebuild *request, struct progress *progress,
                       const struct artifacts *left) {
  for (size_t i = 0; i < left->count; i++) {
    uint64_t id = left->items[i].left_by;
    size_t first = 0;
    while (left->items[first].left_by != id)
      first++;
    if (first < i || id == request->command.id)
      continue;
    struct command maker = command_recall(request->folder, id);
    if (maker.arguments.count > 0 && !run(progress, &maker, true))
      return false;
  }
  return run(progress, &request->command, true);
}

/* A source that this build has `compiled` is left alone, as it would only be compiled twice. The
 * others get their own times back, unless the build fails or they are edited meanwhile. */
static bool run_with_new_sources(const struct rebuild *request, struct progress *progress,
                                 const struct artifacts *left, const struct words *compiled) {
  struct renewed_source *sources = memory_new(left->count, sizeof *sources);
  for (size_t i = 0; i < left->count; i++) {
    const char *path = left->items[i].sources.items[0];
    sources[i] = (struct renewed_source){path, file_time(path), 0};
  }
  int64_t now = clock_now();
  for (size_t i = 0; i < left->count; i++) {
    bool needs_time = (left->items[i].traits & ARTIFACT_MOVED) ||
                      !sorted_words_contain(compiled, sources[i].path);
    if (needs_time && !(left->items[i].traits & ARTIFACT_RUST) &&
        file_set_time(sources[i].path, now))
      sources[i].new_time = file_time(sources[i].path);
  }
  bool succeeded = run_makers(request, progress, left);
  for (size_t i = 0; succeeded && i < left->count; i++)
    if (file_time(sources[i].path) == sources[i].new_time)
      file_set_time(sources[i].path, sources[i].own_time);
  free(sources);
  return succeeded;
}

static void run_second_round(const struct rebuild *request, struct progress *progress,
                             uint64_t began) {
  struct artifacts left = stale_settle(request->folder, began);
  struct words compiled = {0};
  size_t count = 0;
  for (size_t i = 0; i < left.count; i++) {
    struct artifact artifact = left.items[i];
    if (artifact.began >= began)
      words_append(&compiled, artifact.sources.items, artifact.sources.count);
    else if ((artifact.left_by = second_look(request, &artifact)))
      left.items[count++] = artifact;
  }
  left.count = count;
  words_sort(&compiled);
  if (count == 0 || !run_with_new_sources(request, progress, &left, &compiled))
    return;
  const char *example = NULL;
  count = 0;
  for (size_t i = 0; i < left.count; i++) {
    struct artifact *before = &left.items[i];
    if (artifact_find(request->folder, before->output, &before->sources).began >= began)
      continue;
    artifact_save(before);
    example = count++ == 0 ? before->output : example;
  }
  if (count > 0)
    cli_say("note: the rules change %zu %s that this build did not compile again, such as %s",
            count, count == 1 ? "file" : "files", example);
}

/* A program that was read during the build, before a source was written, may have written that. */
static void note_generators(const char *folder, struct artifacts *artifacts, uint64_t began) {
  int64_t last_edit = -1;
  for (size_t i = 0; i < artifacts->count; i++) {
    struct artifact *artifact = &artifacts->items[i];
    struct stat status;
    if (!(artifact->traits & ARTIFACT_PROGRAM) || artifact->began < began ||
        stat(artifact->output, &status) != 0 || status.st_atime == 0)
      continue;
    if (last_edit < 0)
      last_edit = scan_last_edit(path_folder(folder), artifacts);
    if (nanoseconds_of(status.st_atim) > last_edit)
      continue;
    artifact->traits |= ARTIFACT_GENERATOR;
    artifact_save(artifact);
  }
}

static void warn_of_other_objects(const struct rebuild *request, const struct artifacts *artifacts,
                                  bool is_new_command) {
  const char *folder = request->folder;
  bool compiled = shims_count(folder, SHIMS_STARTED) + shims_count(folder, SHIMS_COMPILED) > 0;
  if (!compiled && artifacts->count == 0)
    cli_say("warning: nothing was compiled with these rules, so any objects are stale; " ADVICE
            ", configuring under it too if the project was configured with another compiler");
  else if (!compiled && is_new_command)
    cli_say("note: this command compiled nothing through Tally; it may have been up to date");
  struct words others = scan_products(artifacts, "*.o", FILE_BACKDATED,
                                      file_time(memory_format(FIRST_BUILD, folder)));
  if (others.count > 0)
    cli_say("warning: %zu stale %s built without Tally, such as %s; " ADVICE, others.count,
            others.count == 1 ? "object was" : "objects were", others.items[0]);
}

/* `make clean` and `make install` must not take the place of the command that builds. */
static void remember_if_it_builds(const struct rebuild *request,
                                  const struct artifacts *artifacts) {
  bool builds = command_recall(request->folder, 0).arguments.count == 0;
  bool installs = words_contain(&request->command.arguments, "install");
  for (size_t i = 0; i < artifacts->count && !installs; i++)
    builds |=
        artifacts->items[i].command == request->command.id && artifacts->items[i].sources.count > 0;
  if (builds && !request->command.is_remembered)
    command_remember(request->folder, &request->command);
}

int rebuild_run(const struct rebuild *request) {
  const char *folder = request->folder;
  const struct command *command = &request->command;
  struct progress progress = {
      .folder = folder, .quiet = request->quiet, .expected = prepare(request)};
  bool is_new_command = command_recall(folder, command->id).arguments.count == 0;
  /* The first command is remembered at once, in case this process is killed. */
  remember_if_it_builds(request, &(struct artifacts){0});
  uint64_t began = clock_now();
  bool succeeded = run(&progress, command, command->is_remembered);
  if (access(folder, F_OK) != 0)
    return child_pass_on_status(&progress.child); /* the command cleaned it away */
  if (succeeded &&
      (command->is_remembered || !is_new_command || shims_count(folder, SHIMS_STARTED)))
    run_second_round(request, &progress, began);

  struct artifacts artifacts = stale_settle(folder, began);
  remember_if_it_builds(request, &artifacts);
  shims_watch_rules(folder, request->rules);
  if (progress.child.status != 0)
    return child_pass_on_status(&progress.child);
  note_generators(folder, &artifacts, began);
  warn_of_other_objects(request, &artifacts, is_new_command);
  file_write(memory_format(FINISHED, folder), "", 0);
  unlink(memory_format(UNFINISHED, folder));
  return EXIT_DONE;
}
