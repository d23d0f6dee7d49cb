/* Numbers as reports print them. */
#ifndef TALLY_DISPLAY_QUANTITY_H
#define TALLY_DISPLAY_QUANTITY_H

#include "support/number.h"

/* A percentage below 1.1, else a quotient; a dash over 0. */
struct number_text ratio_text(long double part, long double whole);
/* Always a percentage; a dash over 0. Only none reads 0.00% and only all 100.00%: what would round
 * to those is "<0.01%" or ">99.99%". */
struct number_text share_text(long double part, long double whole);
/* "312 ns", "1.25 ms", "73.1 s". */
struct number_text duration_text(double nanoseconds);
/* A mean or a rate: two decimals, or more where it is small. */
struct number_text decimal_text(double value);
/* A record's value, and a mean of its values: each a duration if the record is in nanoseconds. */
struct number_text amount_text(struct number amount, bool nanoseconds);
struct number_text average_text(double mean, bool nanoseconds);

#endif
