#include "io/line_cache.h"

#include <stdlib.h>
#include <string.h>

/* A number that is to be added to a counter. */
struct amount {
  struct record *counter; /* in `into`, or in the dump while the cache is being filled */
  int64_t value;
};

struct cached_line {
  struct amount amount;
  uint32_t size;       /* with its newline */
  uint32_t head, tail; /* the sizes of what comes before and after its number */
};

struct cached_file {
  int64_t id;
  char *path;
  size_t lines_before;
};

struct line_cache {
  struct profile *into;
  enum { WAITING, FILLING, MATCHING } mode;

  char *text; /* of all the lines, one after another */
  size_t text_size, text_capacity;
  struct cached_line *lines;
  size_t line_count, line_capacity;
  struct cached_file *files;
  size_t file_count, file_capacity;
  uint32_t *line_after; /* by a record's index in `into`: the line after its own, or 0 */
  size_t known_records;

  /* The present dump. */
  size_t next_line, next_offset; /* what is expected next, and where it is in `text` */
  size_t files_agreed;           /* how many of the cached files it has defined alike, in order */
  struct amount *taken;          /* from the lines that were consumed */
  size_t taken_count, taken_capacity;
  size_t hits, misses;
};

static void empty(struct line_cache *cache) {
  while (cache->file_count)
    free(cache->files[--cache->file_count].path);
  cache->text_size = cache->line_count = 0;
}

struct line_cache *line_cache_new(struct profile *into) {
  struct line_cache *cache = memory_new(1, sizeof *cache);
  cache->into = into;
  return cache;
}

void line_cache_free(struct line_cache *cache) {
  if (!cache)
    return;
  empty(cache);
  free(cache->text);
  free(cache->lines);
  free(cache->files);
  free(cache->line_after);
  free(cache->taken);
  free(cache);
}

void line_cache_expect_many(struct line_cache *cache) { cache->mode = FILLING; }

void line_cache_begin(struct line_cache *cache) {
  if (cache->mode == FILLING)
    empty(cache);
  cache->next_line = cache->next_offset = cache->files_agreed = cache->taken_count = 0;
  cache->hits = cache->misses = 0;
}

/* How many of the first `size` bytes are alike. memcmp is fast, but does not say that. */
static size_t common_length(const char *a, const char *b, size_t size) {
  enum { BLOCK = 256, WORD = 8 };
  size_t same = 0;
  while (size - same >= BLOCK && memcmp(a + same, b + same, BLOCK) == 0)
    same += BLOCK;
  while (size - same >= WORD && memcmp(a + same, b + same, WORD) == 0)
    same += WORD;
  while (same < size && a[same] == b[same])
    same++;
  return same;
}

/* Consumes the lines before `usable` that are just as expected. Returns for how many bytes the line
 * after them is. */
static size_t take_equal_lines(struct line_cache *cache, struct lines *lines, size_t usable) {
  size_t room = (size_t)(lines->whole - lines->next), left = cache->text_size - cache->next_offset;
  size_t same =
      common_length(lines->next, cache->text + cache->next_offset, room < left ? room : left);
  size_t line = cache->next_line, size = 0, taken = cache->taken_count;
  for (; line < usable && size + cache->lines[line].size <= same; line++) {
    size += cache->lines[line].size;
    if (cache->lines[line].amount.value)
      cache->taken[taken++] = cache->lines[line].amount;
  }
  cache->taken_count = taken;
  cache->next_line = line;
  cache->next_offset += size;
  lines->next += size;
  return same - size;
}

/* Consumes the next line, which is as expected up to its number, if it is so after that too. */
static bool take_changed_line(struct line_cache *cache, struct lines *lines) {
  const struct cached_line *known = &cache->lines[cache->next_line];
  struct amount amount = known->amount;
  size_t length = scan_int64(lines->next + known->head, &amount.value);
  char *tail = lines->next + known->head + length;
  const char *known_tail = cache->text + cache->next_offset + known->size - known->tail;
  if (length == 0 || known->tail > lines->whole - tail ||
      memcmp(tail, known_tail, known->tail) != 0)
    return false;
  cache->taken[cache->taken_count++] = amount;
  cache->next_line++;
  cache->next_offset += known->size;
  lines->next = tail + known->tail;
  return true;
}

void line_cache_take(struct line_cache *cache, struct lines *lines) {
  if (cache->mode != MATCHING)
    return;
  /* A line names its file by an ID, so it means the same only once that ID does. */
  size_t usable = cache->files_agreed < cache->file_count
                      ? cache->files[cache->files_agreed].lines_before
                      : cache->line_count;
  size_t first = cache->next_line;
  while (cache->next_line < usable && lines_fill(lines)) {
    size_t same = take_equal_lines(cache, lines, usable);
    if (cache->next_line < usable && lines->next < lines->whole &&
        (same < cache->lines[cache->next_line].head || !take_changed_line(cache, lines)))
      break;
  }
  lines->number += cache->next_line - first;
  cache->hits += cache->next_line - first;
}

/* Copies the line to the end of `text`, where line_cache_saw_counter may keep it. */
void line_cache_saw_line(struct line_cache *cache, const char *line) {
  if (cache->mode != FILLING)
    return;
  size_t size = strlen(line) + 1;
  cache->text = memory_reserve(cache->text, &cache->text_capacity, cache->text_size + size, 1);
  memcpy(cache->text + cache->text_size, line, size);
}

void line_cache_saw_file(struct line_cache *cache, int64_t id, const char *path) {
  if (cache->mode == FILLING) {
    cache->files = memory_reserve(cache->files, &cache->file_capacity, cache->file_count + 1,
                                  sizeof *cache->files);
    cache->files[cache->file_count++] =
        (struct cached_file){id, memory_copy_text(path), cache->line_count};
  } else if (cache->files_agreed < cache->file_count) {
    const struct cached_file *expected = &cache->files[cache->files_agreed];
    cache->files_agreed += expected->id == id && strcmp(expected->path, path) == 0;
  }
}

/* If the cache has this counter further on, the dump lacks the lines up to there. */
static void skip_past(struct line_cache *cache, const struct record *counter) {
  struct record_key key = record_key(counter);
  const struct record *known = profile_find(cache->into, &key);
  if (known && known->index < cache->known_records)
    while (cache->next_line < cache->line_after[known->index])
      cache->next_offset += cache->lines[cache->next_line++].size;
}

void line_cache_saw_counter(struct line_cache *cache, struct record *counter, int64_t value,
                            size_t offset, size_t length) {
  cache->misses++;
  if (cache->mode == MATCHING)
    skip_past(cache, counter);
  if (cache->mode != FILLING)
    return;
  size_t size = strlen(cache->text + cache->text_size) + 1;
  cache->text_size += size;
  cache->text[cache->text_size - 1] = '\n';
  cache->lines = memory_reserve(cache->lines, &cache->line_capacity, cache->line_count + 1,
                                sizeof *cache->lines);
  cache->lines[cache->line_count++] = (struct cached_line){
      {counter, value}, (uint32_t)size, (uint32_t)offset, (uint32_t)(size - offset - length)};
}

static void finish_filling(struct line_cache *cache, const struct profile *dump) {
  /* An empty profile takes over the very records of what it absorbs. */
  bool moves = cache->into->record_count == 0;
  for (size_t i = 0; !moves && i < cache->line_count; i++) {
    struct record_key key = record_key(cache->lines[i].amount.counter);
    cache->lines[i].amount.counter = profile_record(cache->into, &key);
  }
  free(cache->line_after);
  cache->known_records = (moves ? dump : cache->into)->record_count;
  cache->line_after = memory_new(cache->known_records, sizeof *cache->line_after);
  for (size_t after = cache->line_count; after > 0; after--)
    cache->line_after[cache->lines[after - 1].amount.counter->index] = (uint32_t)after;
  cache->taken =
      memory_reserve(cache->taken, &cache->taken_capacity, cache->line_count, sizeof *cache->taken);
}

void line_cache_commit(struct line_cache *cache, const struct profile *dump) {
  if (cache->mode == FILLING) {
    finish_filling(cache, dump);
    cache->mode = MATCHING;
    return;
  }
  enum { PREFETCH_DISTANCE = 24 };
  for (size_t i = 0; i < cache->taken_count; i++) {
    if (i + PREFETCH_DISTANCE < cache->taken_count)
      __builtin_prefetch(cache->taken[i + PREFETCH_DISTANCE].counter, 1);
    struct record *counter = cache->taken[i].counter;
    struct total share = total_of(cache->taken[i].value, dump->runs);
    total_add(&counter->number, &share, &counter->overflow);
  }
  if (cache->mode == WAITING || cache->misses > cache->hits / 4)
    cache->mode = FILLING;
}
