/* The rows of `tally top`: how each number changed between two snapshots. */
#ifndef TALLY_TOP_RATES_H
#define TALLY_TOP_RATES_H

#include "query/series.h"

enum rate_order { ORDER_RATE, ORDER_TOTAL, ORDER_NAME };

struct rate {
  const struct series *series;
  const char *title; /* its name as reports show it */
  int64_t total;
  double per_second; /* NAN until there are two snapshots */
  bool is_off;       /* it is on standby, and switched off now */
};

/* Starts as {0}. */
struct rates {
  struct rate *rows;
  size_t count;
  struct timeline latest;
  int64_t latest_ns;
  size_t on_standby, switched_on; /* how many names are */
};

/* Takes a snapshot that was made at `now_ns`. */
void rates_update(struct rates *rates, struct profile *snapshot, int64_t now_ns);
/* Numbers sort downwards and names upwards, unless `reversed`. */
void rates_sort(struct rates *rates, enum rate_order order, bool reversed);
void rates_free(struct rates *rates);

#endif
