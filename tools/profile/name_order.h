/* The order in which dumps and reports list names. */
#ifndef TALLY_PROFILE_NAME_ORDER_H
#define TALLY_PROFILE_NAME_ORDER_H

#include <stddef.h>

/* A total order, 0 only for equal bytes. Runs of digits sort by value, negative ones too, and
 * everything beneath a name follows it directly, parts before ratios. */
int name_compare(const char *a, size_t a_length, const char *b, size_t b_length);

#endif
