/* Finds the dumps in a file, and the next one after damage. */
#include "common/dump_writer.h"
#include "io/dump.h"
#include "io/dump_parser.h"
#include "io/line_cache.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

static const char header[] = "tally-dump\t";
static const char present_header[] = "tally-dump\t1";

enum place { BETWEEN_DUMPS, AFTER_HEADER, IN_DUMP, IN_DAMAGE };

struct reader {
  struct source *source;
  struct dump_parser parser;
  enum place place;
  bool saw_anything;
  /* The last line ended like a header, as it does when a dump follows one cut in mid-line. */
  bool after_glued_header;
  bool saw_header;
  /* After damage that may not be skipped, the rest is read only to count the whole dumps. */
  bool refused;
  struct failure refusal;
  size_t whole_dumps;
};

static bool ends_like_header(const char *line) {
  size_t length = strlen(line), tail = strlen(present_header);
  return length >= tail && memcmp(line + length - tail, present_header, tail) == 0;
}

/* What follows `end` on its line: nothing, or the next dump if a file without a last newline was
 * joined to another. NULL if the line is not an end line. */
static char *after_end(char *line) {
  if (!starts_with(line, "end"))
    return NULL;
  char *rest = line + strlen("end");
  if (starts_with(rest, "\xEF\xBB\xBF"))
    rest += 3;
  if (!*rest || starts_with(rest, header))
    return rest;
  return *rest == '\t' && !ends_like_header(rest) ? strchr(rest, '\0') : NULL;
}

/* Each of the functions below returns false if all reading is to stop. */

static bool reject(struct reader *reader) {
  dump_parser_clear(&reader->parser);
  reader->place = IN_DAMAGE;
  if (reader->refused || source_reject(reader->source))
    return true;
  reader->refused = true;
  reader->refusal = *reader->source->failure;
  reader->parser.cache = NULL;
  return reader->saw_header;
}

static bool reject_because(struct reader *reader, const char *cause) {
  fail(reader->source->failure, "%s", cause);
  return reject(reader);
}

static bool read_header(struct reader *reader, char *line) {
  if (!starts_with(line, header))
    return reject_because(reader, reader->saw_anything
                                      ? "expected another dump, or nothing, after 'end'"
                                      : "not a Tally dump: it does not start with 'tally-dump'");
  struct columns *columns = &reader->parser.columns;
  columns_begin(columns, line, reader->source->failure);
  int64_t version = columns_integer(columns, "format version", 1, INT32_MAX);
  if (version > TALLY_DUMP_VERSION)
    columns_fail(columns, "the dump has format %d, but this tally reads up to %d; use a newer one",
                 (int)version, TALLY_DUMP_VERSION);
  columns_end(columns);
  reader->place = AFTER_HEADER;
  return !columns->failed || reject(reader);
}

static bool read_runs(struct reader *reader, char *line) {
  struct columns *columns = &reader->parser.columns;
  if (strcmp(columns_begin(columns, line, reader->source->failure), "runs") != 0)
    return reject_because(reader, "expected 'runs' after the dump's first line");
  reader->parser.dump.runs = columns_integer(columns, "number of runs", 0, INT64_MAX);
  columns_end(columns);
  if (columns->failed)
    return reject(reader);
  reader->place = IN_DUMP;
  if (reader->parser.cache)
    line_cache_begin(reader->parser.cache);
  return true;
}

static bool finish_dump(struct reader *reader) {
  if (reader->parser.cache)
    line_cache_commit(reader->parser.cache, &reader->parser.dump);
  reader->whole_dumps++;
  bool delivered = reader->refused || source_deliver(reader->source, &reader->parser.dump);
  dump_parser_clear(&reader->parser);
  return delivered;
}

static bool read_in_damage(struct reader *reader, char *line) {
  if (starts_with(line, header))
    return read_header(reader, line);
  if (reader->after_glued_header && starts_with(line, "runs\t"))
    return read_runs(reader, line);
  return true;
}

static bool read_in_dump(struct reader *reader, char *line) {
  const struct lines *lines = &reader->source->lines;
  if (lines->holds_nul)
    return reject_because(reader, "the line holds a NUL byte");
  char *rest = reader->place == IN_DUMP ? after_end(line) : NULL;
  if (rest) {
    reader->place = BETWEEN_DUMPS;
    return finish_dump(reader) && (!*rest || read_header(reader, rest));
  }
  if (lines->unterminated)
    return reject_because(reader, "the dump is cut short: it has no 'end' line");
  if (starts_with(line, header) || (reader->place == IN_DUMP && starts_with(line, "runs\t")))
    return reject_because(reader, "the dump is cut short: another begins before its 'end' line") &&
           read_in_damage(reader, line);
  if (reader->place == AFTER_HEADER)
    return read_runs(reader, line);
  return dump_parse_line(&reader->parser, line, reader->source->failure) || reject(reader);
}

static bool read_line(struct reader *reader, char *line) {
  if (reader->place == BETWEEN_DUMPS)
    return read_header(reader, line);
  return reader->place == IN_DAMAGE ? read_in_damage(reader, line) : read_in_dump(reader, line);
}

static bool read_to_end(struct reader *reader) {
  struct lines *lines = &reader->source->lines;
  for (;;) {
    if (reader->place == IN_DUMP && reader->parser.cache)
      line_cache_take(reader->parser.cache, lines);
    char *line = lines_next(lines);
    if (!line)
      break;
    bool glued = ends_like_header(line);
    reader->saw_header |= glued || starts_with(line, header);
    if (!read_line(reader, line))
      return false;
    reader->after_glued_header = glued;
    reader->saw_anything = true;
  }
  if (!lines_ended(lines, reader->source->failure))
    return reject(reader);
  if (!reader->saw_anything)
    return reject_because(reader, "the file is empty, so it is no dump or one cut short");
  if (reader->place == AFTER_HEADER || reader->place == IN_DUMP)
    return reject_because(reader, "the dump is cut short: it has no 'end' line");
  return true;
}

static bool read_dumps(struct source *source) {
  struct reader reader = {.source = source, .parser.cache = source->cache};
  bool read = read_to_end(&reader);
  dump_parser_clear(&reader.parser);
  if (!reader.refused)
    return read;
  if (reader.whole_dumps == 0)
    return fail(source->failure, "%s", reader.refusal.text);
  bool one = reader.whole_dumps == 1;
  return fail(source->failure,
              "%s; the file holds %zu whole %s, and 'tally merge --skip-bad FILE -o OUT' reads %s",
              reader.refusal.text, reader.whole_dumps, one ? "dump" : "dumps", one ? "it" : "them");
}

static bool recognizes_dump(const char *head) { return starts_with(head, header); }

const struct source_format dump_format = {recognizes_dump, read_dumps};
