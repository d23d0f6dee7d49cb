/* The full event log of docs/format.md. Lines that it shares with a dump go to the dump's parser.
 */
#include "io/dump_parser.h"
#include "io/logs.h"
#include "support/text.h"

#include <string.h>

enum { LOG_VERSION = 1 };
static const char header[] = "tally-log\t";

enum place { BETWEEN_LOGS, AFTER_HEADER, IN_LOG, IN_DAMAGE };

struct log_reader {
  struct source *source;
  struct dump_parser parser;
  enum place place;
  int64_t pid;
  bool stopped; /* by a hook, and not by damage */
};

bool log_parse_value(const char *text, struct number *value, struct failure *failure) {
  const char *digits = text + (*text == '-' || *text == '+');
  if (*digits && !digits[strspn(digits, "0123456789")]) {
    *value = number_integer(0);
    return parse_integer(text + (*text == '+'), INT64_MIN, UINT64_MAX, &value->integer) ||
           fail(failure, "the value %.60s does not fit in 64 bits", text);
  }
  *value = number_real(0);
  return parse_real(text, &value->real) ||
         fail(failure, "the value is '%.60s', not a number%s", text,
              strchr(text, ',') ? " (write a decimal point, and no comma)" : "");
}

static bool announce(struct source *source, const struct occurrence *occurrence) {
  const struct input_hooks *hooks = source->hooks;
  return !hooks->occur || hooks->occur(hooks->state, occurrence, source->failure);
}

bool log_add_event(struct source *source, struct profile *part, const struct occurrence *event) {
  struct record_key key = {.kind = KIND_EVENT, .name = event->name, .context = event->context};
  record_add_event(profile_record(part, &key), event->value);
  return announce(source, event);
}

static struct record *parse_timer(struct dump_parser *parser, const char *what, int64_t least) {
  int64_t id = columns_integer(&parser->columns, what, least, INT64_MAX);
  return (struct record *)dump_resolve_id(parser, TIMER_IDS, id);
}

static void parse_path(struct dump_parser *parser) {
  struct columns *columns = &parser->columns;
  int64_t id = columns_integer(columns, "ID", 1, INT64_MAX);
  struct record_key key = {.kind = KIND_TIMER, .parent = parse_timer(parser, "parent", 0)};
  key.name = dump_parse_name(parser);
  columns_end(columns);
  dump_check_parent(parser, key.parent);
  if (!columns->failed)
    dump_define_id(parser, TIMER_IDS, id, profile_record(&parser->dump, &key));
}

/* The columns TIME, THREAD and CONTEXT. */
static void parse_circumstances(struct log_reader *reader, struct occurrence *occurrence) {
  struct columns *columns = &reader->parser.columns;
  int64_t start_ns = reader->parser.dump.start_ns;
  occurrence->timed = true;
  occurrence->pid = reader->pid;
  occurrence->time_ns =
      start_ns + columns_integer(columns, "time", -start_ns, INT64_MAX - start_ns);
  occurrence->thread = columns_integer(columns, "thread", 0, INT64_MAX);
  occurrence->context = dump_resolve_id(&reader->parser, CONTEXT_IDS,
                                        columns_integer(columns, "context", 0, INT64_MAX));
}

static void parse_event(struct log_reader *reader) {
  struct columns *columns = &reader->parser.columns;
  struct occurrence event = {.kind = KIND_EVENT, .name = dump_parse_name(&reader->parser)};
  const char *value = columns_text(columns, "value");
  columns->failed = columns->failed || !log_parse_value(value, &event.value, columns->failure);
  parse_circumstances(reader, &event);
  columns_end(columns);
  if (!columns->failed)
    reader->stopped = !log_add_event(reader->source, &reader->parser.dump, &event);
}

static void parse_span(struct log_reader *reader) {
  struct columns *columns = &reader->parser.columns;
  struct record *timer = parse_timer(&reader->parser, "path", 1);
  int64_t self_ns = columns_integer(columns, "self time", 0, INT64_MAX);
  struct occurrence span = {.kind = KIND_TIMER, .value = number_integer(self_ns)};
  parse_circumstances(reader, &span);
  span.duration_ns = columns_integer(columns, "duration", 0, INT64_MAX);
  columns_end(columns);
  span.resumed = columns_parse(columns, "resumed", columns_field(columns, "resumed"), 0, 1, 0);
  if (columns->failed)
    return;
  span.name = timer->name;
  timer->number.value += !span.resumed;
  total_add(&timer->timer->self_ns, &(struct total){.value = self_ns}, &timer->overflow);
  reader->stopped = !announce(reader->source, &span);
}

static void parse_header(struct log_reader *reader) {
  struct columns *columns = &reader->parser.columns;
  int64_t version = columns_integer(columns, "format version", 1, INT32_MAX);
  if (version > LOG_VERSION)
    columns_fail(columns, "the log has format %d, but this tally reads up to %d; use a newer one",
                 (int)version, LOG_VERSION);
  reader->pid = 0;
  reader->place = AFTER_HEADER;
}

/* A timer's total is its self time and its children's totals, and children come later. */
static void add_up_timers(struct profile *log) {
  for (size_t i = log->record_count; i-- > 0;) {
    struct record *record = log->records[i];
    if (record->kind != KIND_TIMER)
      continue;
    struct record *parent = record->timer->parent;
    total_add(&record->timer->total_ns, &record->timer->self_ns, &record->overflow);
    if (parent)
      total_add(&parent->timer->total_ns, &record->timer->total_ns, &parent->overflow);
  }
}

static void finish_log(struct log_reader *reader, bool has_end) {
  struct profile *log = &reader->parser.dump;
  if (!has_end)
    profile_add_note(log, "unfinished-log", 1);
  add_up_timers(log);
  profile_settle(log);
  reader->stopped = !source_deliver(reader->source, log);
  dump_parser_clear(&reader->parser);
  reader->place = BETWEEN_LOGS;
}

/* Mistakes are left in the parser's columns. */
static void parse_line(struct log_reader *reader, char *line) {
  struct columns *columns = &reader->parser.columns;
  bool is_shared = starts_with(line, "context\t") || starts_with(line, "note\t") ||
                   (starts_with(line, "meta\t") && !starts_with(line, "meta\tpid\t"));
  if (reader->place == IN_LOG && is_shared) {
    dump_parse_line(&reader->parser, line, reader->source->failure);
    return;
  }
  const char *word = columns_begin(columns, line, reader->source->failure);
  if (strcmp(word, "tally-log") == 0) {
    parse_header(reader);
  } else if (reader->place == BETWEEN_LOGS) {
    columns_fail(columns, "expected another log, or nothing, after 'end'");
  } else if (reader->place == AFTER_HEADER) {
    if (strcmp(word, "runs") != 0)
      columns_fail(columns, "expected 'runs' after the log's first line");
    reader->parser.dump.runs = columns_integer(columns, "number of runs", 0, INT64_MAX);
    reader->place = IN_LOG;
  } else if (strcmp(word, "event") == 0) {
    parse_event(reader);
  } else if (strcmp(word, "span") == 0) {
    parse_span(reader);
  } else if (strcmp(word, "path") == 0) {
    parse_path(&reader->parser);
  } else if (strcmp(word, "meta") == 0) {
    columns_text(columns, "key");
    reader->pid = columns_integer(columns, "process ID", 0, INT64_MAX);
  } else if (strcmp(word, "end") == 0) {
    finish_log(reader, true);
  } else {
    columns_fail(columns, "unknown kind of line '%.60s'", word);
  }
}

static bool is_open(const struct log_reader *reader) {
  return reader->place == AFTER_HEADER || reader->place == IN_LOG;
}

static void reject(struct log_reader *reader) {
  dump_parser_clear(&reader->parser);
  reader->place = IN_DAMAGE;
  reader->stopped = !source_reject(reader->source);
}

static void read_line(struct log_reader *reader, char *line) {
  const struct lines *lines = &reader->source->lines;
  bool is_header = starts_with(line, header);
  /* The writer may have been stopped in the middle of its last line. */
  if (lines->unterminated && is_open(reader) && strcmp(line, "end") != 0)
    return;
  if (is_header && is_open(reader))
    finish_log(reader, false);
  if (reader->stopped || (reader->place == IN_DAMAGE && !is_header))
    return;
  if (lines->holds_nul)
    fail(reader->source->failure, "the line holds a NUL byte");
  else
    parse_line(reader, line);
  if (lines->holds_nul || reader->parser.columns.failed)
    reject(reader);
}

static bool read_logs(struct source *source) {
  struct log_reader reader = {.source = source};
  for (char *line; !reader.stopped && (line = lines_next(&source->lines));)
    read_line(&reader, line);
  if (!reader.stopped && !lines_ended(&source->lines, source->failure))
    reject(&reader);
  else if (!reader.stopped && is_open(&reader))
    finish_log(&reader, false);
  dump_parser_clear(&reader.parser);
  return !reader.stopped;
}

static bool recognizes(const char *head) { return starts_with(head, header); }

const struct source_format log_format = {recognizes, read_logs};
