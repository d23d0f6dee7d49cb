/* libFirm's statistic events. Fields end at `;`, and a line may hold several pairs:
 *   P;key;value…   opens contexts
 *   O;key…         closes them, the last key first
 *   E;name;value…  events in the open contexts */
#include "common/name.h"
#include "io/logs.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct ev_reader {
  struct source *source;
  struct profile part;
  const struct context *context;
  unsigned long opened_at[PROFILE_MAX_DEPTH]; /* the line of each open context */
  bool stopped;                               /* by a hook, and not by damage */
};

/* Only `\xHH` is an escape, since libFirm itself writes backslashes as they are. */
static char *unescaped(char *field) {
  char *out = field;
  for (const char *in = field; *in; out++) {
    if (in[0] == '\\' && in[1] == 'x' && isxdigit((unsigned char)in[2]) &&
        isxdigit((unsigned char)in[3]) && !(in[2] == '0' && in[3] == '0')) {
      *out = (char)strtoul((char[]){in[2], in[3], '\0'}, NULL, 16);
      in += 4;
    } else {
      *out = *in++;
    }
  }
  *out = '\0';
  return field;
}

/* `tally export` writes a key that is open already as `KEY__N`, as libFirm's importer refuses it.
 */
static const char *context_key(const struct ev_reader *reader, char *field) {
  char *last = strrchr(field, '_');
  bool is_numbered = last && last > field && last[-1] == '_' && last[1] &&
                     !last[1 + strspn(last + 1, "0123456789")];
  size_t suffix = is_numbered ? strlen(last - 1) : 0, length = strlen(unescaped(field)) - suffix;
  for (const struct context *open = reader->context; suffix && open; open = open->parent)
    if (strncmp(open->key, field, length) == 0 && !open->key[length])
      return open->key;
  return field;
}

static bool push(struct ev_reader *reader, const char *key, const char *value) {
  if (reader->context && reader->context->depth + 1 >= PROFILE_MAX_DEPTH)
    return fail(reader->source->failure, "contexts nest deeper than %d", PROFILE_MAX_DEPTH);
  reader->context = profile_context(&reader->part, reader->context, key, value);
  reader->opened_at[reader->context->depth] = reader->source->lines.number;
  return true;
}

static bool pop(struct ev_reader *reader, const char *key) {
  const struct context *open = reader->context;
  if (!open)
    return fail(reader->source->failure, "'%.200s' is closed, but no context is open", key);
  if (strcmp(open->key, key) != 0)
    return fail(reader->source->failure,
                "'%.200s' is closed, but the innermost context is '%.200s', from line %lu", key,
                open->key, reader->opened_at[open->depth]);
  reader->context = open->parent;
  return true;
}

static bool pop_all(struct ev_reader *reader, char *keys) {
  for (char *last = strchr(keys, '\0'); (last = memrchr(keys, ';', (size_t)(last - keys)));) {
    *last = '\0';
    if (!pop(reader, context_key(reader, last + 1)))
      return false;
  }
  return pop(reader, context_key(reader, keys));
}

static bool add_event(struct ev_reader *reader, const char *name, char *value) {
  struct failure *failure = reader->source->failure;
  struct occurrence event = {.kind = KIND_EVENT, .name = name, .context = reader->context};
  if (!*name || strlen(name) > TALLY_MAX_NAME)
    return fail(failure, "an event's name is empty, or longer than %d bytes", TALLY_MAX_NAME);
  if (!log_parse_value(value, &event.value, failure))
    return false;
  reader->stopped = !log_add_event(reader->source, &reader->part, &event);
  return !reader->stopped;
}

static char *trimmed(char *text) {
  size_t length = strlen(text);
  while (length > 0 && isblank((unsigned char)text[length - 1]))
    text[--length] = '\0';
  return text + strspn(text, " \t");
}

static bool read_line(struct ev_reader *reader, char *line) {
  struct failure *failure = reader->source->failure;
  if (reader->source->lines.holds_nul)
    return fail(failure, "the line holds a NUL byte");
  if (strchr(line, '\r'))
    return fail(failure, "the line holds a carriage return; lines must end in LF or CRLF");
  line = trimmed(line);
  if (!line[0] || !strchr("POE", line[0]) || line[1] != ';')
    return fail(failure, "expected 'P;', 'O;' or 'E;' at the start of the line");
  if (line[0] == 'O')
    return pop_all(reader, line + 2);
  for (char *rest = line + 2; rest;) {
    char *field = strsep(&rest, ";");
    const char *key = line[0] == 'P' ? context_key(reader, field) : unescaped(field);
    char *value = strsep(&rest, ";");
    if (!value)
      return fail(failure, "'%.200s' has no value", key);
    if (!(line[0] == 'P' ? push(reader, key, unescaped(value))
                         : add_event(reader, key, trimmed(value))))
      return false;
  }
  return true;
}

static bool read_lines(struct ev_reader *reader) {
  struct source *source = reader->source;
  for (char *line = lines_next(&source->lines); line; line = lines_next(&source->lines))
    if (!read_line(reader, line))
      return false;
  if (!lines_ended(&source->lines, source->failure))
    return false;
  if (!reader->context)
    return true;
  source->lines.number = reader->opened_at[reader->context->depth];
  return fail(source->failure, "the context '%.200s' is never closed", reader->context->key);
}

static bool read_ev(struct source *source) {
  struct ev_reader *reader = memory_new(1, sizeof *reader);
  reader->source = source;
  reader->part.runs = 1;
  bool go_on = false;
  if (read_lines(reader)) {
    profile_settle(&reader->part);
    go_on = source_deliver(source, &reader->part);
  } else {
    go_on = !reader->stopped && source_reject(source);
  }
  profile_free(&reader->part);
  free(reader);
  return go_on;
}

static bool recognizes(const char *head) {
  return head[0] && strchr("POE", head[0]) && head[1] == ';';
}

const struct source_format ev_format = {recognizes, read_ev};
