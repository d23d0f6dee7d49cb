/* A new SQLite file that is filled in one transaction. After an error every call does nothing, and
 * database_close reports it. */
#ifndef TALLY_EXPORT_DATABASE_H
#define TALLY_EXPORT_DATABASE_H

#include "support/failure.h"
#include "support/number.h"

#include <sqlite3.h>

struct database {
  sqlite3 *connection;
  char *error; /* the first, or NULL */
};

/* The parameters of one execution of a statement, bound from the first on. */
struct row {
  struct database *database;
  sqlite3_stmt *statement;
  int bound;
};

struct database database_open(const char *path);
void database_run(struct database *database, const char *sql);
/* The statement lasts until the database is closed. */
struct row database_prepare(struct database *database, const char *sql);
/* A statement that inserts a value into each of the table's columns. */
struct row database_prepare_insert(struct database *database, const char *table);
bool database_close(struct database *database, struct failure *failure);

/* NULL and NUMBER_NONE are SQL's NULL. What SQLite has no integer for is stored as its digits. */
void row_text(struct row *row, const char *text);
void row_number(struct row *row, struct number number);
void row_integer(struct row *row, int64_t value);
void row_unless_zero(struct row *row, int64_t value);
/* Executes the statement, and leaves the row ready for the next. */
void row_insert(struct row *row);

#endif
