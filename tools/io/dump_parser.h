/* Turns the lines between a dump's `runs` and its `end` into a profile. */
#ifndef TALLY_IO_DUMP_PARSER_H
#define TALLY_IO_DUMP_PARSER_H

#include "io/columns.h"
#include "profile/profile.h"

enum id_space { FILE_IDS, CONTEXT_IDS, TIMER_IDS, ID_SPACES };

/* Starts as {0}, but for `replay`. */
struct dump_parser {
  struct profile dump;
  struct replay *replay; /* is told of files and plain counters; may be NULL */
  struct columns columns;
  struct id_entry *ids[ID_SPACES];
  struct pool pool;
};

bool dump_parse_line(struct dump_parser *parser, char *line, struct failure *failure);
/* Makes it ready for another dump. */
void dump_parser_clear(struct dump_parser *parser);

/* For dump_record.c. Each reports mistakes through parser->columns. */

void dump_define_id(struct dump_parser *parser, enum id_space space, int64_t id, const void *thing);
/* NULL for the ID 0. */
const void *dump_resolve_id(struct dump_parser *parser, enum id_space space, int64_t id);
void dump_parse_record(struct dump_parser *parser, enum kind kind);

#endif
