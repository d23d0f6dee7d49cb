/* Turns the lines between a dump's `runs` and its `end` into a profile. */
#ifndef TALLY_IO_DUMP_PARSER_H
#define TALLY_IO_DUMP_PARSER_H

#include "io/columns.h"
#include "profile/profile.h"

enum id_space { FILE_IDS, CONTEXT_IDS, TIMER_IDS, ID_SPACES };

/* Starts as {0}, but for `cache`. */
struct dump_parser {
  struct profile dump;
  struct line_cache *cache; /* is told what the lines of files and counters meant; may be NULL */
  struct columns columns;
  struct id_entry *ids[ID_SPACES];
  struct site_owner *owners;
  struct pool pool;
};

bool dump_parse_line(struct dump_parser *parser, char *line, struct failure *failure);
/* Makes it ready for another dump. */
void dump_parser_clear(struct dump_parser *parser);

/* For dump_record.c and log_reader.c. Each reports mistakes through parser->columns. */

void dump_define_id(struct dump_parser *parser, enum id_space space, int64_t id, const void *thing);
/* NULL for the ID 0. */
const void *dump_resolve_id(struct dump_parser *parser, enum id_space space, int64_t id);
const char *dump_parse_name(struct dump_parser *parser);
/* Refuses a timer that would nest too deeply inside `parent`, which may be NULL. */
void dump_check_parent(struct dump_parser *parser, const struct record *parent);
void dump_parse_record(struct dump_parser *parser, enum kind kind);

#endif
