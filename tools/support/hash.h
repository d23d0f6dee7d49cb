/* uthash, with the command's handling of exhausted memory. */
#ifndef TALLY_SUPPORT_HASH_H
#define TALLY_SUPPORT_HASH_H

#include "support/memory.h"

#define uthash_fatal(message) memory_exhausted()
#include <uthash.h>

#endif
