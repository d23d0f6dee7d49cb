#include "compile/stale.h"

#include "cli/message.h"
#include "compile/shims.h"
#include "support/hash.h"

#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define ADVICE "clean the build and run 'tally build' again"

struct folder {
  UT_hash_handle hh;
  char path[];
};

struct search {
  struct folder *folders; /* where compilers ran */
  struct timespec rules_time;
  size_t stale_count;
  char *first_stale; /* by name */
};

static bool is_listed(const struct search *search, const char *path, size_t length) {
  struct folder *found;
  HASH_FIND(hh, search->folders, path, length, found);
  return found != NULL;
}

static void read_log(struct search *search, FILE *log) {
  char *line = NULL;
  for (size_t capacity = 0; getline(&line, &capacity, log) > 0;) {
    size_t length = strcspn(line, "\n");
    if (is_listed(search, line, length))
      continue;
    struct folder *folder = memory_new(1, sizeof *folder + length + 1);
    memcpy(folder->path, line, length);
    HASH_ADD(hh, search->folders, path, length, folder);
  }
  free(line);
}

static bool is_stale_object(const struct search *search, const FTSENT *entry) {
  const char *suffix = strrchr(entry->fts_name, '.');
  if (entry->fts_info != FTS_F || !suffix || strcmp(suffix, ".o") != 0)
    return false;
  struct timespec time = entry->fts_statp->st_mtim, limit = search->rules_time;
  return time.tv_sec != limit.tv_sec ? time.tv_sec < limit.tv_sec : time.tv_nsec < limit.tv_nsec;
}

static void search_folder(struct search *search, char *path) {
  FTS *tree = fts_open((char *[]){path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
  if (!tree)
    return;
  for (FTSENT *entry; (entry = fts_read(tree));) {
    /* A folder in which a compiler ran is searched separately, so it is skipped here. */
    if (entry->fts_info == FTS_D && entry->fts_level > 0 &&
        (strcmp(entry->fts_name, ".git") == 0 ||
         is_listed(search, entry->fts_path, entry->fts_pathlen)))
      fts_set(tree, entry, FTS_SKIP);
    if (!is_stale_object(search, entry))
      continue;
    search->stale_count++;
    if (!search->first_stale || strcmp(entry->fts_path, search->first_stale) < 0) {
      free(search->first_stale);
      search->first_stale = memory_copy_text(entry->fts_path);
    }
  }
  fts_close(tree);
}

void stale_objects_warn(const char *folder) {
  char *script = memory_format("%s/" SHIMS_SCRIPT, folder);
  char *log_path = memory_format("%s/" SHIMS_LOG, folder);
  struct stat status;
  FILE *log = stat(script, &status) == 0 ? fopen(log_path, "r") : NULL;
  free(script);
  free(log_path);
  if (!log)
    return; /* the command cleaned them away */
  struct search search = {.rules_time = status.st_mtim};
  read_log(&search, log);
  fclose(log);
  if (!search.folders)
    cli_say("warning: nothing was compiled with these rules, so any objects are stale; " ADVICE
            ", configuring under it too if the project was configured with another compiler");
  for (struct folder *each = search.folders; each; each = each->hh.next)
    search_folder(&search, each->path);
  if (search.stale_count > 0)
    cli_say("warning: %zu stale %s built before these rules, such as %s; " ADVICE,
            search.stale_count, search.stale_count == 1 ? "object was" : "objects were",
            search.first_stale);
}
