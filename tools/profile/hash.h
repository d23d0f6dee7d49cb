/* uthash, with the command's handling of exhausted memory. */
#ifndef TALLY_PROFILE_HASH_H
#define TALLY_PROFILE_HASH_H

#include "profile/memory.h"

#define uthash_fatal(message) memory_exhausted()
#include <uthash.h>

#endif
