/* Asks clang for the debug information that rules need, and has the pass remove it afterwards. */
#ifndef TALLY_COMPILE_DEBUG_INFO_H
#define TALLY_COMPILE_DEBUG_INFO_H

#include "compile/words.h"
#include "rules/rules.h"

/* `asked` is the user's own kind of debug information, as in struct jobs. An inventory needs the
 * types of parameters. The flags must follow the user's. */
void debug_info_add_flags(struct words *command, const struct tally_rules *rules, const char *asked,
                          bool for_inventory);

#endif
