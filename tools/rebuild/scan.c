#include "rebuild/scan.h"

#include "compile/files.h"
#include "support/memory.h"

#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define EDITED_FILES                                                                               \
  "@(*.@([chCHlymS]|cc|hh|[chit]pp|[ch]xx|[ch]++|tcc|mm|cu|cppm|inc|inl|def|in|yy|ll|proto|rs|mk|" \
  "am|ac|cmake|toml)|*[Mm]akefile*|CMakeLists.txt|CMakeCache.txt|meson.build|build.ninja)"

/* Hidden folders are passed over, but for libtool's, and so are caches such as cargo's `target`. */
static bool is_passed_over(const FTSENT *folder) {
  char *tag = memory_format("%s/CACHEDIR.TAG", folder->fts_path);
  bool is_cache = access(tag, F_OK) == 0;
  free(tag);
  return is_cache || (folder->fts_name[0] == '.' && strcmp(folder->fts_name, ".libs") != 0);
}

static void add_files(struct words *found, const char *root, const char *pattern) {
  FTS *tree = fts_open((char *[]){(char *)root, NULL},
                       FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_XDEV | FTS_NOSTAT, NULL);
  for (FTSENT *entry; tree && (entry = fts_read(tree));) {
    if (entry->fts_info == FTS_D && entry->fts_level > 0 && is_passed_over(entry))
      fts_set(tree, entry, FTS_SKIP);
    else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP &&
             fnmatch(pattern, entry->fts_name, FNM_EXTMATCH) == 0)
      WORDS_ADD(found, memory_copy_text(entry->fts_path));
  }
  if (tree)
    fts_close(tree);
}

/* Whether a search of a folder above `root` comes by it. */
static bool is_covered(const struct words *roots, const char *root) {
  char *above = memory_copy_text(root);
  bool found = false;
  for (char *slash; !found && (slash = strrchr(above, '/')) && slash[1] != '.';) {
    *slash = '\0';
    found = sorted_words_contain(roots, above);
  }
  free(above);
  return found;
}

static struct words find_files(struct words *roots, const char *pattern) {
  struct words found = {0};
  words_sort(roots);
  for (size_t i = 0; i < roots->count; i++)
    if ((i == 0 || strcmp(roots->items[i], roots->items[i - 1]) != 0) &&
        !is_covered(roots, roots->items[i]))
      add_files(&found, roots->items[i], pattern);
  return found;
}

int64_t scan_last_edit(const char *project, const struct artifacts *artifacts) {
  struct words roots = {0};
  WORDS_ADD(&roots, project);
  for (size_t i = 0; i < artifacts->count; i++) {
    const struct artifact *artifact = &artifacts->items[i];
    if (!artifact_has_sources(artifact))
      continue;
    WORDS_ADD(&roots, path_folder(artifact->sources.items[0]));
    words_append(&roots, artifact->header_folders.items, artifact->header_folders.count);
  }
  struct words files = find_files(&roots, EDITED_FILES);
  /* The time of the last change also moves when an older file is put in a file's place. */
  int64_t last = 0;
  struct stat status;
  for (size_t i = 0; i < files.count; i++)
    if (stat(files.items[i], &status) == 0)
      last = MAX(last, nanoseconds_of(status.st_ctim));
  return last;
}

struct words scan_products(const struct artifacts *artifacts, const char *pattern, int64_t after,
                           int64_t before) {
  struct words roots = {0}, chosen = {0};
  for (size_t i = 0; i < artifacts->count; i++)
    WORDS_ADD(&roots, artifacts->items[i].working_folder);
  struct words files = find_files(&roots, pattern);
  for (size_t i = 0; i < files.count; i++) {
    int64_t time = file_time(files.items[i]);
    if (time > after && time < before)
      WORDS_ADD(&chosen, files.items[i]);
  }
  words_sort(&chosen);
  return chosen;
}
