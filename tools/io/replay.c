#include "io/replay.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

/* Keeps offsets within 32 bits. */
enum { MAX_SCRIPT_SIZE = 1 << 30 };

/* Where a line of the script is. Its value lies between `value` and `tail`. */
struct script_line {
  uint32_t start, value, tail;
};

/* What a line adds to its record. */
struct amount {
  int64_t value;
  size_t line;
};

struct amounts {
  struct amount *items; /* in order of line */
  size_t count, capacity;
};

struct script_file {
  int64_t id;
  char *path;
  size_t lines_before;
};

struct replay {
  struct profile *into;
  enum { WAITING, LEARNING, REPLAYING } mode;

  char *text;
  size_t text_size, text_capacity;
  struct script_line *lines; /* and one more, which only marks the end */
  struct record **records;   /* of each line: in `into`, or while learning in the dump */
  size_t line_count, line_capacity, record_capacity;
  struct amounts usual; /* the script's values, where they are not 0 */
  struct script_file *files;
  size_t file_count, file_capacity;
  uint32_t *line_after; /* by index in `into`: the line after a record's, or 0 */
  size_t known_records;

  /* The present dump. */
  size_t cursor;          /* lines before it were consumed, or are in `changes` as 0 */
  size_t files_agreed;    /* how many of the script's files it has defined alike, in order */
  struct amounts changes; /* the values that are not the script's */
  size_t foreseen, unforeseen;
};

static void add_amount(struct amounts *amounts, size_t line, int64_t value) {
  if (amounts->count == amounts->capacity)
    amounts->items = memory_reserve(amounts->items, &amounts->capacity, amounts->count + 1,
                                    sizeof *amounts->items);
  amounts->items[amounts->count++] = (struct amount){value, line};
}

static void forget_script(struct replay *replay) {
  while (replay->file_count)
    free(replay->files[--replay->file_count].path);
  replay->text_size = replay->line_count = replay->usual.count = 0;
}

struct replay *replay_new(struct profile *into) {
  struct replay *replay = memory_new(1, sizeof *replay);
  replay->into = into;
  return replay;
}

void replay_free(struct replay *replay) {
  if (!replay)
    return;
  forget_script(replay);
  free(replay->text);
  free(replay->lines);
  free(replay->records);
  free(replay->usual.items);
  free(replay->files);
  free(replay->line_after);
  free(replay->changes.items);
  free(replay);
}

void replay_expect_many(struct replay *replay) { replay->mode = LEARNING; }

void replay_begin(struct replay *replay) {
  if (replay->mode == LEARNING)
    forget_script(replay);
  replay->cursor = replay->files_agreed = replay->changes.count = 0;
  replay->foreseen = replay->unforeseen = 0;
}

/* Learning. */

/* Copies the line behind the script, where learn_counter may keep it. */
void replay_saw_line(struct replay *replay, const char *line) {
  if (replay->mode != LEARNING)
    return;
  size_t size = strlen(line) + 1;
  replay->text = memory_reserve(replay->text, &replay->text_capacity, replay->text_size + size, 1);
  memcpy(replay->text + replay->text_size, line, size);
}

static void learn_counter(struct replay *replay, struct record *counter, int64_t value) {
  char *start = replay->text + replay->text_size;
  char *digits = strchrnul(strchrnul(start, '\t') + 1, '\t') + 1, *end = strchr(digits, '\0');
  if (end - replay->text >= MAX_SCRIPT_SIZE || end[-1] == '\r')
    return;
  size_t line = replay->line_count++;
  replay->lines =
      memory_reserve(replay->lines, &replay->line_capacity, line + 2, sizeof *replay->lines);
  replay->records =
      memory_reserve(replay->records, &replay->record_capacity, line + 1, sizeof(struct record *));
  replay->lines[line] =
      (struct script_line){.start = (uint32_t)replay->text_size,
                           .value = (uint32_t)(digits - replay->text),
                           .tail = (uint32_t)(strchrnul(digits, '\t') - replay->text)};
  *end = '\n';
  replay->text_size = (size_t)(end + 1 - replay->text);
  replay->lines[line + 1].start = (uint32_t)replay->text_size;
  replay->records[line] = counter;
  if (value)
    add_amount(&replay->usual, line, value);
}

static void learn_file(struct replay *replay, int64_t id, const char *path) {
  replay->files = memory_reserve(replay->files, &replay->file_capacity, replay->file_count + 1,
                                 sizeof *replay->files);
  replay->files[replay->file_count++] =
      (struct script_file){id, memory_copy_text(path), replay->line_count};
}

static void finish_learning(struct replay *replay, const struct profile *dump) {
  /* An empty profile takes over the very records of what it absorbs. */
  bool moves = replay->into->record_count == 0;
  for (size_t line = 0; !moves && line < replay->line_count; line++) {
    struct record_key key = record_key(replay->records[line]);
    replay->records[line] = profile_record(replay->into, &key);
  }
  free(replay->line_after);
  replay->known_records = (moves ? dump : replay->into)->record_count;
  replay->line_after = memory_new(replay->known_records, sizeof *replay->line_after);
  for (size_t line = replay->line_count; line > 0; line--)
    replay->line_after[replay->records[line - 1]->index] = (uint32_t)line;
}

/* Replaying. */

static uint64_t word_at(const char *bytes) {
  uint64_t word = 0;
  memcpy(&word, bytes, sizeof word);
  return word;
}

/* memcmp is fastest over a long stretch, but does not say where that ends. */
static size_t common_length(const char *a, const char *b, size_t size) {
  enum { WORD = sizeof(uint64_t), STRETCH = 512 };
  size_t same = 0;
  while (size - same >= WORD) {
    size_t stop = same + (size - same < STRETCH ? (size - same) / WORD * WORD : STRETCH);
    for (; same < stop; same += WORD) {
      uint64_t difference = le64toh(word_at(a + same) ^ word_at(b + same));
      if (difference)
        return same + (size_t)__builtin_ctzll(difference) / 8;
    }
    while (size - same >= STRETCH && memcmp(a + same, b + same, STRETCH) == 0)
      same += STRETCH;
  }
  while (same < size && a[same] == b[same])
    same++;
  return same;
}

/* The line from the cursor on that holds `offset`, or `usable` if that is the end. */
static size_t line_at(const struct replay *replay, size_t offset, size_t usable) {
  enum { STRIDE = 32 };
  size_t line = replay->cursor;
  while (line + STRIDE <= usable && replay->lines[line + STRIDE].start <= offset)
    line += STRIDE;
  while (line < usable && replay->lines[line + 1].start <= offset)
    line++;
  return line;
}

/* Consumes the next line if it is the script's with another value. They agree up to the value. */
static bool replay_changed_value(struct replay *replay, struct lines *lines) {
  enum { SAFE_DIGITS = 18 };
  const struct script_line *line = &replay->lines[replay->cursor];
  char *digits = lines->next + (line->value - line->start), *tail = digits;
  uint64_t value = 0;
  for (; *tail >= '0' && *tail <= '9'; tail++)
    value = 10 * value + (uint64_t)(*tail - '0');
  size_t tail_size = line[1].start - line->tail;
  if (tail == digits || tail - digits > SAFE_DIGITS || tail_size > (size_t)(lines->whole - tail) ||
      memcmp(tail, replay->text + line->tail, tail_size) != 0)
    return false;
  add_amount(&replay->changes, replay->cursor++, (int64_t)value);
  lines->next = tail + tail_size;
  return true;
}

void replay_lines(struct replay *replay, struct lines *lines) {
  if (replay->mode != REPLAYING)
    return;
  /* A line means the same only once the files that it may name do. */
  size_t usable = replay->files_agreed < replay->file_count
                      ? replay->files[replay->files_agreed].lines_before
                      : replay->line_count;
  while (replay->cursor < usable && (lines->next < lines->whole || lines_fill(lines))) {
    size_t first = replay->cursor, start = replay->lines[first].start;
    size_t room = (size_t)(lines->whole - lines->next), left = replay->lines[usable].start - start;
    if (room > left)
      room = left;
    size_t same = common_length(lines->next, replay->text + start, room);
    replay->cursor = line_at(replay, start + same, usable);
    const struct script_line *line = &replay->lines[replay->cursor];
    lines->next += line->start - start;
    bool going_on =
        same == room || (start + same >= line->value && replay_changed_value(replay, lines));
    lines->number += replay->cursor - first;
    replay->foreseen += replay->cursor - first;
    if (!going_on)
      return;
  }
}

/* If the script has this counter further on, the dump lacks the lines up to there. */
static void catch_up(struct replay *replay, const struct record *counter) {
  struct record_key key = record_key(counter);
  const struct record *known = profile_find(replay->into, &key);
  if (known && known->index < replay->known_records)
    while (replay->cursor < replay->line_after[known->index])
      add_amount(&replay->changes, replay->cursor++, 0);
}

static void add_consumed(struct replay *replay, int64_t runs) {
  enum { PREFETCH_DISTANCE = 24 };
  const struct amounts *usual = &replay->usual, *changes = &replay->changes;
  for (size_t i = 0, j = 0;;) {
    size_t usual_line = i < usual->count ? usual->items[i].line : SIZE_MAX;
    size_t changed_line = j < changes->count ? changes->items[j].line : SIZE_MAX;
    if (usual_line >= replay->cursor && changed_line >= replay->cursor)
      return;
    struct amount amount = changed_line <= usual_line ? changes->items[j++] : usual->items[i];
    i += usual_line <= changed_line;
    if (i + PREFETCH_DISTANCE < usual->count)
      __builtin_prefetch(replay->records[usual->items[i + PREFETCH_DISTANCE].line], 1);
    struct record *record = replay->records[amount.line];
    struct total share = total_of(amount.value, runs);
    total_add(&record->number, &share, &record->overflow);
  }
}

/* Either mode. */

void replay_saw_file(struct replay *replay, int64_t id, const char *path) {
  if (replay->mode == LEARNING) {
    learn_file(replay, id, path);
  } else if (replay->files_agreed < replay->file_count) {
    const struct script_file *expected = &replay->files[replay->files_agreed];
    replay->files_agreed += expected->id == id && strcmp(expected->path, path) == 0;
  }
}

void replay_saw_counter(struct replay *replay, struct record *counter, int64_t value) {
  replay->unforeseen++;
  if (replay->mode == LEARNING)
    learn_counter(replay, counter, value);
  else if (replay->mode == REPLAYING)
    catch_up(replay, counter);
}

void replay_commit(struct replay *replay, const struct profile *dump) {
  if (replay->mode == LEARNING) {
    finish_learning(replay, dump);
    replay->mode = REPLAYING;
    return;
  }
  add_consumed(replay, dump->runs);
  if (replay->mode == WAITING || replay->unforeseen > replay->foreseen / 4)
    replay->mode = LEARNING;
}
