/* Finds the dumps in a file, and the next one after damage. A file that starts with anything else
 * is taken for a serial log, and so is all that follows a dump of the bare runtime. */
#include "common/dump_writer.h"
#include "io/dump.h"
#include "io/dump_parser.h"
#include "io/line_cache.h"
#include "io/logs.h"
#include "io/serial_log.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static const char header[] = "tally-dump\t";
static const char present_header[] = "tally-dump\t1";
static const char not_a_dump[] = "not a Tally dump: it does not start with 'tally-dump'";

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

  bool in_log, after_dump_like_line;
  /* The number of a bare runtime's dump in its run, or 0, and the checksum of its lines so far. */
  int64_t sequence;
  uLong checksum;
  /* The last such dump. A later one of the same run holds the same counts and more. */
  struct profile latest;
  int64_t latest_sequence;
};

static bool ends_like_header(const char *line) {
  size_t length = strlen(line), tail = strlen(present_header);
  return length >= tail && memcmp(line + length - tail, present_header, tail) == 0;
}

/* Also true of a header that was cut short, and had another appended to it. */
static bool starts_like_dump(const char *line) {
  const char *found = strstr(line, header);
  return found && strncmp(line, header, (size_t)(found - line)) == 0;
}

static void add_to_checksum(struct reader *reader, const char *line) {
  reader->checksum = crc32_z(reader->checksum, (const Bytef *)line, strlen(line));
  reader->checksum = crc32_z(reader->checksum, (const Bytef *)"\n", 1);
}

static bool matches_checksum(const struct reader *reader, const char *end_line) {
  const char *field = strstr(end_line, "\tcrc32=");
  if (!field || !reader->sequence)
    return !field && !reader->sequence;
  int128 given;
  return parse_integer(field + strlen("\tcrc32="), 0, UINT32_MAX, &given) &&
         given == reader->checksum;
}

/* The cache would take lines before they are cleaned and summed. */
static void enter_log(struct reader *reader) {
  reader->in_log = true;
  reader->parser.cache = NULL;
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
                                      : not_a_dump);
  reader->checksum = 0;
  add_to_checksum(reader, line);
  struct columns *columns = &reader->parser.columns;
  columns_begin(columns, line, reader->source->failure);
  int64_t version = columns_integer(columns, "format version", 1, INT32_MAX);
  if (version > TALLY_DUMP_VERSION)
    columns_fail(columns, "the dump has format %d, but this tally reads up to %d; use a newer one",
                 (int)version, TALLY_DUMP_VERSION);
  columns_end(columns);
  reader->sequence = (int64_t)columns_parse(columns, "sequence", columns_field(columns, "sequence"),
                                            1, INT64_MAX, 0);
  if (reader->sequence)
    enter_log(reader);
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

static bool deliver_latest(struct reader *reader) {
  bool is_held = reader->latest_sequence != 0;
  reader->latest_sequence = 0;
  return !is_held || source_deliver(reader->source, &reader->latest);
}

static bool deliver(struct reader *reader, struct profile *dump) {
  if (reader->sequence <= reader->latest_sequence && !deliver_latest(reader))
    return false;
  if (!reader->sequence)
    return source_deliver(reader->source, dump);
  /* The lines of one record are parts of one run, and not runs of their own. */
  profile_settle(dump);
  profile_free(&reader->latest);
  reader->latest = *dump;
  reader->latest_sequence = reader->sequence;
  *dump = (struct profile){0};
  return true;
}

static bool finish_dump(struct reader *reader) {
  if (reader->parser.cache)
    line_cache_commit(reader->parser.cache, &reader->parser.dump);
  reader->whole_dumps++;
  bool delivered = reader->refused || deliver(reader, &reader->parser.dump);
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
  if (rest && !matches_checksum(reader, line))
    return reject_because(reader, "the dump is damaged: its lines do not match its checksum");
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

static bool read_outside_dump(struct reader *reader, const char *found) {
  bool dump_like = found && serial_log_is_dump_like(found);
  bool lacks_start = dump_like && (reader->after_dump_like_line || strstr(found, "\tcrc32="));
  reader->after_dump_like_line = dump_like;
  if (reader->place == IN_DAMAGE || !lacks_start)
    return true;
  reader->saw_header = true;
  return reject_because(reader, "the start of this dump is missing or damaged");
}

/* Other output may stand between the lines of a dump that has a checksum. */
static bool read_log_line(struct reader *reader, char *line) {
  struct lines *lines = &reader->source->lines;
  const char *flaw = serial_log_flaw(line);
  if (flaw) {
    reader->saw_header = true;
    return reject_because(reader, flaw);
  }
  serial_log_clean(line, (size_t)(lines->next - 1 - line));
  lines->holds_nul &= !reader->sequence;
  char *found = serial_log_find(line);
  bool is_header = found && starts_with(found, header), is_end = found && after_end(found);
  reader->saw_header |= is_header;
  bool read = true;
  if (!is_header && (reader->place == BETWEEN_DUMPS || reader->place == IN_DAMAGE)) {
    read = read_outside_dump(reader, found);
  } else if (reader->sequence && (!found || strcmp(found, "end") == 0)) {
    return true;
  } else if (*line) {
    if (found && !is_end)
      add_to_checksum(reader, found);
    reader->after_dump_like_line = false;
    read = read_line(reader, found ? found : line);
  }
  if (is_end && reader->place == IN_DAMAGE)
    reader->place = BETWEEN_DUMPS;
  return read;
}

static bool read_to_end(struct reader *reader) {
  struct lines *lines = &reader->source->lines;
  for (;;) {
    if (reader->place == IN_DUMP && reader->parser.cache)
      line_cache_take(reader->parser.cache, lines);
    char *line = lines_next(lines);
    if (!line)
      break;
    if (!reader->saw_anything && !starts_like_dump(line) && !log_format.recognizes(line))
      enter_log(reader);
    bool glued = ends_like_header(line);
    reader->saw_header |= glued || starts_with(line, header);
    if (!(reader->in_log ? read_log_line(reader, line) : read_line(reader, line)))
      return false;
    reader->after_glued_header = glued;
    reader->saw_anything = true;
  }
  if (!lines_ended(lines, reader->source->failure))
    return reject(reader);
  if (!reader->saw_anything)
    return reject_because(reader, "the file is empty, so it is no dump or one cut short");
  if (!reader->saw_header) {
    lines->number = 1;
    return reject_because(reader, not_a_dump);
  }
  if (reader->place == AFTER_HEADER || reader->place == IN_DUMP)
    return reject_because(reader, "the dump is cut short: it has no 'end' line");
  return true;
}

static bool read_dumps(struct source *source) {
  struct reader reader = {.source = source, .parser.cache = source->cache};
  bool read = read_to_end(&reader) && (reader.refused || deliver_latest(&reader));
  profile_free(&reader.latest);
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
