/* An SQLite database with the tables of sqlite_schema.sql, a table for each kind of record, and a
 * table `contexts` whose columns are the keys that the profile uses. */
#include "export/database.h"
#include "export/export.h"
#include "query/query.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

extern const char sqlite_schema[];

enum { SCHEMA_VERSION = 1, MAX_KEY_COLUMNS = 256 };

struct sqlite_writer {
  struct database database;
  struct context_map contexts;
  struct row log_event, log_span;
};

/* 0 is no context. */
static int64_t context_id(const struct context *context) {
  return context ? (int64_t)context->index + 1 : 0;
}

static void row_context(struct sqlite_writer *writer, struct row *row,
                        const struct context *context) {
  row_integer(row, context_id(context_map_get(&writer->contexts, context)));
}

static void write_remarks(struct database *database, const char *table,
                          const struct remarks *remarks) {
  struct row row = database_prepare_insert(database, table);
  for (size_t i = 0; i < remarks->count; i++) {
    row_text(&row, remarks->items[i]->text);
    row_integer(&row, remarks->items[i]->number);
    row_insert(&row);
  }
}

static void write_standbys(struct database *database, const struct standbys *standbys) {
  struct row row = database_prepare_insert(database, "standby");
  for (size_t i = 0; i < standbys->count; i++) {
    row_text(&row, standbys->items[i]->name);
    row_integer(&row, standbys->items[i]->state.on_ns);
    row_integer(&row, standbys->items[i]->state.off_ns);
    row_insert(&row);
  }
}

static void write_summary(struct database *database, const struct profile *profile) {
  struct row row = database_prepare_insert(database, "profile");
  row_integer(&row, SCHEMA_VERSION);
  row_integer(&row, profile->runs);
  row_unless_zero(&row, profile->elapsed_ns);
  row_unless_zero(&row, profile->cpu_ns);
  row_unless_zero(&row, profile->start_ns);
  row_unless_zero(&row, profile->stop_ns);
  row_insert(&row);
  write_remarks(database, "rules", &profile->rules);
  write_remarks(database, "notes", &profile->notes);
  write_standbys(database, &profile->standbys);
}

static int64_t record_id(const struct record *record) {
  return record ? (int64_t)record->index + 1 : 0;
}

static void write_buckets(struct row *row, const struct record *record) {
  for (uint32_t i = 0; i < record->hist->bucket_count; i++) {
    const struct bucket *bucket = &record->hist->buckets[i];
    row_integer(row, record_id(record));
    row_integer(row, bucket->low);
    row_integer(row, bucket_high(record->hist, bucket));
    row_integer(row, bucket->count);
    row_insert(row);
  }
}

static char *finished_sql(sqlite3_str *text) {
  char *sql = sqlite3_str_finish(text);
  if (!sql)
    memory_exhausted();
  return sql;
}

/* A kind's table has the columns that all share, then the kind's fields, then any `own_columns`. */
#define PLURAL(constant, word, plural, ...) plural,
static const char *const table_names[] = {TALLY_KINDS(PLURAL)};
static const char *const own_columns[KINDS] = {
    [KIND_HIST] = ", bounds INTEGER",
    [KIND_GAUGE] = ", bounds INTEGER, ticks INTEGER",
    [KIND_TIMER] = ", parent INTEGER REFERENCES timers, depth INTEGER",
    [KIND_EVENT] = ", bounds INTEGER, context INTEGER REFERENCES contexts"};

static void append_table(sqlite3_str *sql, enum kind kind) {
  sqlite3_str_appendf(sql,
                      "CREATE TABLE %s (\n  id INTEGER PRIMARY KEY, name TEXT, file TEXT, "
                      "line INTEGER, overflow INTEGER",
                      table_names[kind]);
  for (const struct field *field = kind_fields(kind); field->name; field++) {
    bool is_keyword = sqlite3_keyword_check(field->name, (int)strlen(field->name));
    sqlite3_str_appendall(sql, field == kind_fields(kind) ? ",\n  " : ", ");
    sqlite3_str_appendf(sql, is_keyword ? "\"%w\"" : "%s", field->name);
    /* An event's values have no declared type, so that integers and reals both stay exact. */
    if (field->type != TALLY_TYPE_WIDE)
      sqlite3_str_appendall(sql, field->type == TALLY_TYPE_REAL ? " REAL" : " INTEGER");
  }
  sqlite3_str_appendf(sql, "%s);", own_columns[kind] ? own_columns[kind] : "");
  if (kind == KIND_HIST)
    sqlite3_str_appendall(sql, "CREATE TABLE buckets (\n  histogram INTEGER REFERENCES histograms, "
                               "low INTEGER, high INTEGER, count INTEGER,\n"
                               "  PRIMARY KEY (histogram, low)) WITHOUT ROWID;");
}

static void create_tables(struct database *database) {
  sqlite3_str *text = sqlite3_str_new(NULL);
  for (int kind = 0; kind < KINDS; kind++)
    append_table(text, kind);
  char *tables = finished_sql(text), *sql = sqlite3_mprintf(sqlite_schema, tables);
  if (!sql)
    memory_exhausted();
  database_run(database, sql);
  sqlite3_free(sql);
  sqlite3_free(tables);
}

static void write_records(struct sqlite_writer *writer, const struct profile *profile) {
  struct database *database = &writer->database;
  struct row buckets = database_prepare_insert(database, "buckets"), rows[KINDS];
  for (int kind = 0; kind < KINDS; kind++)
    rows[kind] = database_prepare_insert(database, table_names[kind]);
  for (size_t i = 0; i < profile->record_count; i++) {
    const struct record *record = profile->records[i];
    struct row *row = &rows[record->kind];
    row_integer(row, record_id(record));
    row_text(row, record->name);
    row_text(row, record->file);
    row_unless_zero(row, record->line);
    row_integer(row, record->overflow);
    for (const struct field *field = kind_fields(record->kind); field->name; field++)
      row_number(row, field->read(profile, record));
    if (record->kind == KIND_HIST) {
      row_integer(row, record->hist->bounds);
      write_buckets(&buckets, record);
    } else if (record->kind == KIND_GAUGE) {
      row_integer(row, record->gauge->bounds);
      row_integer(row, record->gauge->ticks);
    } else if (record->kind == KIND_TIMER) {
      row_unless_zero(row, record_id(record->timer->parent));
      row_integer(row, record->timer->depth);
    } else if (record->kind == KIND_EVENT) {
      row_integer(row, record->event->bounds);
      row_context(writer, row, record->event->context);
    }
    row_insert(row);
  }
}

struct key_columns {
  const char *keys[MAX_KEY_COLUMNS];
  char *names[MAX_KEY_COLUMNS];
  size_t count;
};

static bool name_is_taken(const struct key_columns *columns, const char *name) {
  for (size_t i = 0; i < columns->count; i++)
    if (sqlite3_stricmp(columns->names[i], name) == 0)
      return true;
  return sqlite3_stricmp(name, "id") == 0;
}

/* The key's place among the columns, or MAX_KEY_COLUMNS if it came too late for one. SQL's names
 * ignore case, so a name that is taken gains underscores. */
static size_t key_column(struct key_columns *columns, const char *key) {
  for (size_t i = 0; i < columns->count; i++)
    if (strcmp(columns->keys[i], key) == 0)
      return i;
  if (columns->count == MAX_KEY_COLUMNS)
    return MAX_KEY_COLUMNS;
  char *name = text_escape(key, ESCAPE_CONTROLS);
  while (name_is_taken(columns, name)) {
    char *longer = memory_format("%s_", name);
    free(name);
    name = longer;
  }
  columns->keys[columns->count] = key;
  columns->names[columns->count] = name;
  return columns->count++;
}

/* Returns a statement that copies the parent's row with one column replaced. Its parameters are the
 * new ID, the parent's, the column's place and the value. */
static struct row create_contexts(struct database *database, const struct key_columns *columns) {
  sqlite3_str *create = sqlite3_str_new(NULL);
  sqlite3_str *insert = sqlite3_str_new(NULL);
  sqlite3_str_appendall(create, "CREATE TABLE contexts (id INTEGER PRIMARY KEY");
  sqlite3_str_appendall(insert, "INSERT INTO contexts VALUES (?1");
  for (size_t i = 0; i < columns->count; i++) {
    sqlite3_str_appendf(create, ", \"%w\" TEXT", columns->names[i]);
    sqlite3_str_appendf(insert, ", iif(?3 = %d, ?4, (SELECT \"%w\" FROM contexts WHERE id = ?2))",
                        (int)i, columns->names[i]);
  }
  sqlite3_str_appendall(create, "); INSERT INTO contexts (id) VALUES (0)");
  sqlite3_str_appendall(insert, ")");
  char *create_sql = finished_sql(create);
  char *insert_sql = finished_sql(insert);
  database_run(database, create_sql);
  struct row row = database_prepare(database, insert_sql);
  sqlite3_free(create_sql);
  sqlite3_free(insert_sql);
  return row;
}

static void write_contexts(struct database *database, const struct profile *owner) {
  struct key_columns columns = {0};
  for (size_t i = 0; i < owner->context_count; i++)
    key_column(&columns, owner->contexts[i]->key);
  struct row by_key = create_contexts(database, &columns);
  struct row in_tree = database_prepare_insert(database, "context_tree");
  for (size_t i = 0; i < owner->context_count; i++) {
    const struct context *context = owner->contexts[i];
    row_integer(&by_key, context_id(context));
    row_integer(&by_key, context_id(context->parent));
    row_integer(&by_key, (int64_t)key_column(&columns, context->key));
    row_text(&by_key, context->value);
    row_insert(&by_key);
    row_integer(&in_tree, context_id(context));
    row_integer(&in_tree, context_id(context->parent));
    row_integer(&in_tree, context->depth);
    row_text(&in_tree, context->key);
    row_text(&in_tree, context->value);
    row_insert(&in_tree);
  }
  for (size_t i = 0; i < columns.count; i++)
    free(columns.names[i]);
}

static void write_windows(struct database *database, const struct timeline *windows) {
  struct row row = database_prepare_insert(database, "windows");
  for (size_t i = 0; i < windows->step_count; i++) {
    row_integer(&row, (int64_t)i + 1);
    row_unless_zero(&row, windows->steps[i].start_ns);
    row_unless_zero(&row, windows->steps[i].stop_ns);
    row_insert(&row);
  }
  row = database_prepare_insert(database, "window_values");
  for (size_t i = 0; i < windows->series_count; i++) {
    const struct series *series = windows->series[i];
    for (size_t j = 0; j < series->point_count; j++) {
      row_integer(&row, (int64_t)series->points[j].step + 1);
      row_text(&row, kind_name(series->kind));
      row_text(&row, series->name);
      row_integer(&row, series->points[j].value);
      row_insert(&row);
    }
  }
}

static bool begin(struct export_job *job, struct failure *failure) {
  (void)failure;
  struct sqlite_writer *writer = job->state = memory_new(1, sizeof *writer);
  struct database *database = &writer->database;
  *database = database_open(job->path);
  create_tables(database);
  writer->log_event = database_prepare_insert(database, "log_events");
  writer->log_span = database_prepare_insert(database, "log_spans");
  return true;
}

static bool occur(struct export_job *job, const struct occurrence *occurrence,
                  struct failure *failure) {
  (void)failure;
  struct sqlite_writer *writer = job->state;
  struct row *row = occurrence->kind == KIND_TIMER ? &writer->log_span : &writer->log_event;
  row_text(row, occurrence->name);
  row_number(row, occurrence->value);
  row_context(writer, row, occurrence->context);
  row_number(row, occurrence->timed ? number_integer(occurrence->time_ns) : (struct number){0});
  row_unless_zero(row, occurrence->pid);
  row_unless_zero(row, occurrence->thread);
  if (occurrence->kind == KIND_TIMER) {
    row_integer(row, occurrence->duration_ns);
    row_integer(row, occurrence->resumed);
  }
  row_insert(row);
  return true;
}

static bool visit(struct export_job *job, struct profile *part, struct failure *failure) {
  (void)part;
  (void)failure;
  context_map_restart(&((struct sqlite_writer *)job->state)->contexts);
  return true;
}

static bool finish(struct export_job *job, struct profile *profile, struct failure *failure) {
  struct sqlite_writer *writer = job->state;
  write_summary(&writer->database, profile);
  write_records(writer, profile);
  write_contexts(&writer->database, &writer->contexts.owner);
  write_windows(&writer->database, &job->windows);
  bool written = database_close(&writer->database, failure);
  context_map_free(&writer->contexts);
  free(writer);
  return written;
}

const struct export_format export_sqlite = {.name = "sqlite",
                                            .needs_path = true,
                                            .plots_windows = true,
                                            .begin = begin,
                                            .occur = occur,
                                            .visit = visit,
                                            .finish = finish};
