/* The bare runtime writes a record once for each source file that feeds it, with the functions that
 * hold its sites there. This adds those up, as the hosted runtime does before it writes. */
#ifndef TALLY_IO_SITE_OWNERS_H
#define TALLY_IO_SITE_OWNERS_H

#include "io/dump_parser.h"

/* Takes the field `owners`. Reports mistakes through parser->columns. */
void site_owners_add(struct dump_parser *parser, struct record *record, char *list);
void site_owners_clear(struct dump_parser *parser);

#endif
