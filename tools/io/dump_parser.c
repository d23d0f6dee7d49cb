#include "io/dump_parser.h"

#include "common/name.h"
#include "io/line_cache.h"
#include "io/site_owners.h"
#include "support/hash.h"

#include <inttypes.h>
#include <string.h>

struct id_entry {
  int64_t id;
  const void *thing;
  UT_hash_handle hh;
};

static const char *const id_names[ID_SPACES] = {"file", "context", "timer"};

static struct id_entry *find_id(struct dump_parser *parser, enum id_space space, int64_t id) {
  struct id_entry *entry = NULL;
  HASH_FIND(hh, parser->ids[space], &id, sizeof id, entry);
  return entry;
}

void dump_define_id(struct dump_parser *parser, enum id_space space, int64_t id,
                    const void *thing) {
  if (find_id(parser, space, id)) {
    columns_fail(&parser->columns, "%s %" PRId64 " is defined twice", id_names[space], id);
    return;
  }
  struct id_entry *entry = pool_new(&parser->pool, sizeof *entry);
  entry->id = id;
  entry->thing = thing;
  HASH_ADD(hh, parser->ids[space], id, sizeof id, entry);
}

const void *dump_resolve_id(struct dump_parser *parser, enum id_space space, int64_t id) {
  const struct id_entry *entry = id ? find_id(parser, space, id) : NULL;
  if (id && !entry)
    columns_fail(&parser->columns, "%s %" PRId64 " has not been defined", id_names[space], id);
  return entry ? entry->thing : NULL;
}

const char *dump_parse_name(struct dump_parser *parser) {
  const char *name = columns_text(&parser->columns, "name");
  if (strlen(name) > TALLY_MAX_NAME)
    columns_fail(&parser->columns, "the name is longer than the limit of %d bytes", TALLY_MAX_NAME);
  return name;
}

void dump_check_parent(struct dump_parser *parser, const struct record *parent) {
  if (parent && parent->timer->depth + 1 == PROFILE_MAX_DEPTH)
    columns_fail(&parser->columns, "timers nest deeper than the limit of %d", PROFILE_MAX_DEPTH);
}

static void parse_file(struct dump_parser *parser) {
  int64_t id = columns_integer(&parser->columns, "ID", 1, INT64_MAX);
  const char *path = columns_text(&parser->columns, "path");
  dump_define_id(parser, FILE_IDS, id, pool_copy_text(&parser->pool, path, strlen(path)));
  if (parser->cache)
    line_cache_saw_file(parser->cache, id, path);
}

static void parse_context(struct dump_parser *parser) {
  struct columns *columns = &parser->columns;
  int64_t id = columns_integer(columns, "ID", 1, INT64_MAX);
  const struct context *parent =
      dump_resolve_id(parser, CONTEXT_IDS, columns_integer(columns, "parent", 0, INT64_MAX));
  const char *key = columns_text(columns, "key"), *value = columns_text(columns, "value");
  if (parent && parent->depth + 1 == PROFILE_MAX_DEPTH)
    columns_fail(columns, "contexts nest deeper than the limit of %d", PROFILE_MAX_DEPTH);
  else
    dump_define_id(parser, CONTEXT_IDS, id, profile_context(&parser->dump, parent, key, value));
}

static void parse_rule(struct dump_parser *parser) {
  const char *text = columns_text(&parser->columns, "rule");
  profile_add_rule(&parser->dump, text, columns_integer(&parser->columns, "match flag", 0, 1));
}

static void parse_note(struct dump_parser *parser) {
  const char *key = columns_text(&parser->columns, "key");
  profile_add_note(&parser->dump, key, columns_integer(&parser->columns, "number", 0, INT64_MAX));
}

static int64_t meta_value(struct dump_parser *parser) {
  return columns_integer(&parser->columns, "value", 0, INT64_MAX);
}

static bool flag_field(struct columns *columns, const char *key) {
  return columns_parse(columns, key, columns_field(columns, key), 0, 1, 0) != 0;
}

static void parse_standby(struct dump_parser *parser) {
  struct columns *columns = &parser->columns;
  struct standby standby = {.name = dump_parse_name(parser)};
  standby.state.on_ns = columns_integer(columns, "time on", 0, INT64_MAX);
  standby.state.off_ns = columns_integer(columns, "time off", 0, INT64_MAX);
  columns_end(columns);
  standby.state.is_on = flag_field(columns, "on");
  standby.state.bounds = flag_field(columns, "bounds");
  if (!columns->failed)
    standbys_add(&parser->dump.standbys, &standby);
}

static void parse_meta(struct dump_parser *parser) {
  const char *key = columns_text(&parser->columns, "key");
  struct profile meta = {0};
  if (strcmp(key, "elapsed_ns") == 0)
    meta.elapsed_ns = meta_value(parser);
  else if (strcmp(key, "cpu_ns") == 0)
    meta.cpu_ns = meta_value(parser);
  else if (strcmp(key, "atomic_updates") == 0)
    meta.atomic_updates = meta_value(parser);
  else if (strcmp(key, "start_ns") == 0)
    meta.start_ns = meta_value(parser);
  else if (strcmp(key, "stop_ns") == 0)
    meta.stop_ns = meta_value(parser);
  else if (strcmp(key, "parent_stop_ns") == 0)
    parser->dump.parent_stop_ns = meta_value(parser);
  else if (strcmp(key, "window") == 0)
    parser->dump.window |= meta_value(parser) != 0;
  else if (strcmp(key, "standby") == 0)
    parse_standby(parser);
  else
    parser->columns.rest = NULL;
  profile_merge_meta(&parser->dump, &meta);
}

static void parse_known_line(struct dump_parser *parser, const char *word) {
  static const struct {
    const char *word;
    void (*parse)(struct dump_parser *parser);
  } others[] = {{"file", parse_file},
                {"context", parse_context},
                {"rule", parse_rule},
                {"note", parse_note},
                {"meta", parse_meta}};
  for (int kind = 0; kind < KINDS; kind++)
    if (strcmp(word, kind_name(kind)) == 0) {
      dump_parse_record(parser, kind);
      return;
    }
  for (size_t i = 0; i < sizeof others / sizeof *others; i++)
    if (strcmp(word, others[i].word) == 0) {
      others[i].parse(parser);
      columns_end(&parser->columns);
      return;
    }
  columns_fail(&parser->columns, "unknown kind of line '%.60s'%s", word,
               strchr(word, ' ') ? " (tabs divide the columns)" : "");
}

bool dump_parse_line(struct dump_parser *parser, char *line, struct failure *failure) {
  if (parser->cache)
    line_cache_saw_line(parser->cache, line);
  parse_known_line(parser, columns_begin(&parser->columns, line, failure));
  return !parser->columns.failed;
}

void dump_parser_clear(struct dump_parser *parser) {
  for (int space = 0; space < ID_SPACES; space++)
    HASH_CLEAR(hh, parser->ids[space]);
  site_owners_clear(parser);
  pool_free(&parser->pool);
  profile_free(&parser->dump);
}
