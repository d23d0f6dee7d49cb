#include "export/database.h"

#include "support/memory.h"
#include "support/text.h"

#include <stdlib.h>

static void check(struct database *database, int status) {
  if (status != SQLITE_OK && status != SQLITE_DONE && !database->error)
    database->error = memory_copy_text(sqlite3_errmsg(database->connection));
}

struct database database_open(const char *path) {
  struct database database = {0};
  /* SQLite may take a relative path for a URI. */
  char *plain = memory_format("%s%s", path[0] == '/' ? "" : "./", path);
  check(&database, sqlite3_open_v2(plain, &database.connection,
                                   SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL));
  free(plain);
  /* The file is thrown away if it is not finished, so it needs no journal. */
  database_run(&database, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
  return database;
}

void database_run(struct database *database, const char *sql) {
  if (!database->error)
    check(database, sqlite3_exec(database->connection, sql, NULL, NULL, NULL));
}

struct row database_prepare(struct database *database, const char *sql) {
  struct row row = {.database = database};
  if (!database->error)
    check(database, sqlite3_prepare_v2(database->connection, sql, -1, &row.statement, NULL));
  return row;
}

struct row database_prepare_insert(struct database *database, const char *table) {
  char *sql = memory_format("SELECT * FROM %s", table);
  int columns = sqlite3_column_count(database_prepare(database, sql).statement);
  free(sql);
  sqlite3_str *marks = sqlite3_str_new(NULL);
  for (int i = 0; i < columns; i++)
    sqlite3_str_appendall(marks, i ? ",?" : "?");
  sql = memory_format("INSERT INTO %s VALUES (%s)", table, columns ? sqlite3_str_value(marks) : "");
  struct row row = database_prepare(database, sql);
  sqlite3_free(sqlite3_str_finish(marks));
  free(sql);
  return row;
}

bool database_close(struct database *database, struct failure *failure) {
  database_run(database, "COMMIT");
  sqlite3_stmt *statement = NULL;
  while (database->connection && (statement = sqlite3_next_stmt(database->connection, NULL)))
    sqlite3_finalize(statement);
  sqlite3_close(database->connection);
  if (!database->error)
    return true;
  fail(failure, "cannot write the database: %s", database->error);
  free(database->error);
  return false;
}

void row_text(struct row *row, const char *text) {
  if (!row->database->error)
    check(row->database,
          sqlite3_bind_text(row->statement, ++row->bound,
                            text ? text_escape(text, ESCAPE_INVALID) : NULL, -1, free));
}

void row_integer(struct row *row, int64_t value) {
  if (!row->database->error)
    check(row->database, sqlite3_bind_int64(row->statement, ++row->bound, value));
}

void row_unless_zero(struct row *row, int64_t value) {
  if (value)
    row_integer(row, value);
  else
    row_text(row, NULL);
}

void row_number(struct row *row, struct number number) {
  if (number.type == NUMBER_NONE)
    row_text(row, NULL);
  else if (number.type == NUMBER_INTEGER && number.integer == (int64_t)number.integer)
    row_integer(row, (int64_t)number.integer);
  else if (number.type == NUMBER_INTEGER)
    row_text(row, number_text(number).text);
  else if (!row->database->error)
    check(row->database, sqlite3_bind_double(row->statement, ++row->bound, number.real));
}

void row_insert(struct row *row) {
  row->bound = 0;
  if (row->database->error)
    return;
  check(row->database, sqlite3_step(row->statement));
  sqlite3_reset(row->statement);
}
