/* Memory that lasts as long as the process, for what no dump needs. */
#ifndef TALLY_CORE_HEAP_H
#define TALLY_CORE_HEAP_H

#include "core/shared.h"

void tally_heap_attach(struct tally_shared *shared);

/* Zeroed memory, or NULL with a note. Needs TALLY_LOCK_STATE. */
void *tally_allocate(size_t size);

#endif
