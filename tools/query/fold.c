#include "query/fold.h"

#include "profile/name_parts.h"
#include "profile/record_map.h"

#include <stdlib.h>
#include <string.h>

/* Files that differ only further up than this go by their whole paths. */
enum { MAX_FOLDERS = 8 };

static char *copy_of(const char *text, size_t length) {
  return memcpy(memory_new(length + 1, 1), text, length);
}

/* The function that the record's sites are in, or NULL. The caller frees it. */
static char *holder_of(const struct record *record) {
  struct name_part holder = {0};
  for (struct name_part part = name_parts(record->name, record->name_length);
       name_part_next(&part);)
    if (part.role == ROLE_HOLDER)
      holder = part;
  return holder.text ? copy_of(holder.text, holder.length) : NULL;
}

/* The file of the nearest record that this one is measured against, if that has one site. */
static const char *file_of_base(struct profile *profile, const struct record *record) {
  const char *file = NULL;
  for (struct name_part part = name_parts(record->name, record->name_length);
       name_part_next(&part);) {
    if (part.separator != ':' || record->kind == KIND_TIMER)
      continue;
    char *name = copy_of(record->name, (size_t)(part.text - 1 - record->name));
    const struct record *base =
        profile_find(profile, &(struct record_key){.kind = record->kind, .name = name});
    if (base && base->file && record_sites(base) <= 1)
      file = base->file;
    free(name);
  }
  return file;
}

void profile_infer_files(struct profile *profile) {
  enum { SEVERAL = -1 };
  struct remarks located = {0}; /* for each function, the index of a record that has its file */
  for (size_t i = 0; i < profile->record_count; i++) {
    const struct record *record = profile->records[i];
    char *holder = record->file ? holder_of(record) : NULL;
    struct remark *known = holder ? remarks_find(&located, holder) : NULL;
    if (holder && !known)
      remarks_add(&located, holder)->number = (int64_t)i;
    else if (known && known->number != SEVERAL &&
             profile->records[known->number]->file != record->file)
      known->number = SEVERAL;
    free(holder);
  }
  for (size_t i = 0; i < profile->record_count; i++) {
    struct record *record = profile->records[i];
    if (record->file)
      continue;
    char *holder = holder_of(record);
    const struct remark *known = holder ? remarks_find(&located, holder) : NULL;
    if (known && known->number != SEVERAL)
      record->file = profile->records[known->number]->file;
    else if (!holder)
      record->file = file_of_base(profile, record);
    free(holder);
  }
  remarks_free(&located);
}

struct folder {
  const struct folding *folding;
  const struct profile *from;
  struct record_map map;
  struct remarks tails; /* of the paths of files, with how many have each */
};

static const char *next_tail(const char *path, const char *tail) {
  const char *slash = tail > path ? memrchr(path, '/', (size_t)(tail - 1 - path)) : NULL;
  return slash ? slash + 1 : path;
}

static void count_tails(struct folder *folder) {
  struct remarks files = {0};
  for (size_t i = 0; i < folder->from->record_count; i++)
    if (folder->from->records[i]->file)
      remarks_add(&files, folder->from->records[i]->file);
  for (size_t i = 0; i < files.count; i++) {
    const char *path = files.items[i]->text, *tail = path + strlen(path);
    for (int folders = 0; tail > path && folders < MAX_FOLDERS; folders++)
      remarks_add(&folder->tails, tail = next_tail(path, tail))->number++;
  }
  remarks_free(&files);
}

/* Writes as few of the file's folders as tell it from the others. */
static void write_file(FILE *stream, const struct folder *folder, const char *path) {
  const char *tail = next_tail(path, path + strlen(path));
  for (const struct remark *known;
       tail > path && (!(known = remarks_find(&folder->tails, tail)) || known->number > 1);)
    tail = known ? next_tail(path, tail) : path;
  size_t size = tally_name_component(NULL, 0, tail, strlen(tail)) + 1;
  char *component = memory_new(size, 1);
  tally_name_component(component, size, tail, strlen(tail));
  fputs(component, stream);
  free(component);
}

/* Instances differ in their parameters too, so a template loses those. */
static void write_template(FILE *stream, const struct name_part *part) {
  struct tally_cxx_name name = cxx_name_of(part->text, part->length);
  struct tally_cxx_style style = {.no_outer_parameters = true};
  char *bare = tally_cxx_spelling(&name, &style);
  style.own_arguments = true;
  style.levels = 1;
  char *with_arguments = tally_cxx_spelling(&name, &style);
  if (strcmp(bare, with_arguments) == 0)
    fwrite(part->text, 1, part->length, stream);
  else
    fprintf(stream, name.text == part->text ? "%s" : "(%s)", bare);
  free(bare);
  free(with_arguments);
}

/* `*loses_end` is set if the last component, which an enumerator names, is dropped. */
static char *folded_name(const struct folder *folder, const struct record *record,
                         bool *loses_end) {
  enum fold fold = folder->folding->functions;
  char *name = NULL;
  size_t size = 0;
  FILE *stream = memory_open_stream(&name, &size);
  bool in_function = false;
  for (struct name_part part = name_parts(record->name, record->name_length);
       name_part_next(&part);) {
    *loses_end = in_function &= part.separator == '/';
    if (in_function)
      continue;
    if (part.separator)
      putc(part.separator, stream);
    in_function = fold == FOLD_FILES && part.role == ROLE_HOLDER;
    if (in_function && record->file)
      write_file(stream, folder, record->file);
    else if (in_function)
      fputs("(unknown)", stream);
    else if (fold == FOLD_TEMPLATES && part.role)
      write_template(stream, &part);
    else
      fwrite(part.text, 1, part.length, stream);
  }
  if (fclose(stream) != 0)
    memory_exhausted();
  return name;
}

static const struct context *folded_context(const struct folder *folder,
                                            const struct context *context) {
  const char *key = folder->folding->event_key;
  while (context && strcmp(context->key, key) != 0)
    context = context->parent;
  return context ? profile_context(folder->map.into, NULL, key, context->value) : NULL;
}

/* The square of a sum cannot be had from the squares of its parts. */
static void forget_spread(struct record *record) {
  struct total *totals[RECORD_MAX_TOTALS];
  for (size_t i = record_totals(record, totals); i-- > 0;)
    *totals[i] = total_of(totals[i]->value, 0);
}

static void keep_switch(struct folder *folder, const struct record *record, const char *name) {
  const struct standby *standby = standby_of(&folder->from->standbys, record->name);
  if (standby)
    standbys_add(&folder->map.into->standbys, &(struct standby){name, standby->state});
}

static bool fold_record(struct folder *folder, const struct record *record,
                        struct failure *failure) {
  bool loses_end = false;
  char *name = folded_name(folder, record, &loses_end);
  bool renamed = strcmp(name, record->name) != 0;
  struct record_key key = record_map_key(&folder->map, record);
  key.name = name;
  key.local_file = renamed ? NULL : key.local_file;
  if (folder->folding->event_key)
    key.context = folded_context(folder, key.context);

  /* A timer inside one that it is now the same as is part of that one's own time. */
  struct record part = *record;
  struct timer timer;
  if (renamed && key.parent && strcmp(key.parent->name, name) == 0) {
    key = record_key(key.parent);
    timer = *record->timer;
    timer.total_ns = (struct total){0};
    part.timer = &timer;
  }
  struct record *sum = record_map_add_as(&folder->map, record, &key);
  bool is_first = !sum->filled;
  if (renamed) {
    part.sites = add_saturating(sum->sites, record_sites(record), &(bool){false});
    part.module_sites = part.fingerprint = 0;
  }
  part.enumerator = loses_end ? NULL : part.enumerator;
  bool has_line = !renamed || folder->folding->functions != FOLD_FILES;
  profile_locate(folder->map.into, sum, record->file, has_line ? record->line : 0);
  bool added = record_add(sum, &part, failure);
  if (!is_first)
    forget_spread(sum);
  if (renamed)
    keep_switch(folder, record, name);
  free(name);
  return added;
}

bool profile_fold(struct profile *profile, const struct folding *folding, struct failure *failure) {
  if (!folding->functions && !folding->event_key)
    return true;
  struct profile folded = {0};
  profile_copy(&folded, profile, 0);
  struct folder folder = {folding, profile, record_map_begin(&folded, profile), {0}};
  if (folding->functions == FOLD_FILES) {
    profile_infer_files(profile);
    count_tails(&folder);
  }
  bool added = true;
  for (size_t i = 0; added && i < profile->record_count; i++)
    added = fold_record(&folder, profile->records[i], failure);
  record_map_end(&folder.map);
  remarks_free(&folder.tails);
  profile_free(added ? profile : &folded);
  if (added)
    *profile = folded;
  return added;
}
