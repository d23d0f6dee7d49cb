/* Tells code that has gone from code that is no longer counted. Both make numbers fall. */
#ifndef TALLY_GATE_LOSSES_H
#define TALLY_GATE_LOSSES_H

#include "gate/pairing.h"

/* Adds a sentence to `losses` for each sign that the new program lost instrumentation, and one to
 * `notes` for each that has another explanation. `removed` selects the source files that left the
 * program on purpose, and may be NULL. */
void losses_find(const struct profile *const profiles[SIDES], const struct pairing *pairing,
                 const struct tally_pattern *removed, struct remarks *losses,
                 struct remarks *notes);

/* Adds a sentence that is given as to printf. */
void sentence_add(struct remarks *sentences, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
