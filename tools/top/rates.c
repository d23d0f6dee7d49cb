#include "top/rates.h"

#include "profile/name_order.h"
#include "query/short_names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int64_t value_of(const struct series *series) {
  return series ? series->points[0].value : 0;
}

static void add_titles(struct rates *rates, struct profile *snapshot) {
  struct short_names names = {.profiles = {snapshot}};
  struct remarks enumerated = {0}; /* the index of a record of each name that has an enumerator */
  for (size_t i = 0; i < snapshot->record_count; i++)
    if (snapshot->records[i]->enumerator)
      remarks_add(&enumerated, snapshot->records[i]->name)->number = (int64_t)i;
  for (size_t i = 0; i < rates->count; i++) {
    const char *name = rates->rows[i].series->name;
    const struct remark *known = remarks_find(&enumerated, name);
    char *title = known ? short_title(&names, snapshot->records[known->number])
                        : short_name(&names, name, strlen(name));
    rates->rows[i].title = pool_copy_text(&rates->latest.pool, title, strlen(title));
    free(title);
  }
  remarks_free(&enumerated);
  short_names_free(&names);
}

void rates_update(struct rates *rates, struct profile *snapshot, int64_t now_ns) {
  struct timeline earlier = rates->latest;
  rates->latest = (struct timeline){0};
  timeline_add(&rates->latest, snapshot);
  /* Another start means another process in the same file, and nothing to subtract. */
  bool comparable = earlier.step_count > 0 && now_ns > rates->latest_ns &&
                    (earlier.steps[0].start_ns == snapshot->start_ns || earlier.series_count == 0);
  double seconds = (double)(now_ns - rates->latest_ns) / 1e9;
  rates->latest_ns = now_ns;

  free(rates->rows);
  rates->count = rates->latest.series_count;
  rates->rows = memory_new(rates->count + 1, sizeof *rates->rows);
  for (size_t i = 0; i < rates->count; i++) {
    const struct series *series = rates->latest.series[i];
    int128 change =
        (int128)value_of(series) - value_of(timeline_find(&earlier, series->kind, series->name));
    const struct standby *standby = standby_of(&snapshot->standbys, series->name);
    rates->rows[i] =
        (struct rate){series, NULL, value_of(series), comparable ? (double)change / seconds : NAN,
                      standby && !standby->state.is_on};
  }
  add_titles(rates, snapshot);
  rates->on_standby = snapshot->standbys.count;
  rates->switched_on = 0;
  for (size_t i = 0; i < snapshot->standbys.count; i++)
    rates->switched_on += snapshot->standbys.items[i]->state.is_on;
  timeline_free(&earlier);
}

struct sorting {
  enum rate_order order;
  int sign;
};

static int compare_rates(const void *a, const void *b, void *state) {
  const struct rate *x = a;
  const struct rate *y = b;
  const struct sorting *sorting = state;
  /* Nanoseconds and counts are not comparable, so timers follow the rest. */
  int order = (x->series->kind == KIND_TIMER) - (y->series->kind == KIND_TIMER);
  if (order != 0 && sorting->order != ORDER_NAME)
    return order;
  order = 0;
  if (sorting->order == ORDER_RATE)
    order = (x->per_second < y->per_second) - (x->per_second > y->per_second);
  if (order == 0 && sorting->order != ORDER_NAME)
    order = (x->total < y->total) - (x->total > y->total);
  if (order == 0)
    order = name_compare(x->series->name, strlen(x->series->name), y->series->name,
                         strlen(y->series->name));
  return sorting->sign * (order ? order : (int)x->series->kind - (int)y->series->kind);
}

void rates_sort(struct rates *rates, enum rate_order order, bool reversed) {
  if (rates->count > 0)
    qsort_r(rates->rows, rates->count, sizeof *rates->rows, compare_rates,
            &(struct sorting){order, reversed ? -1 : 1});
}

void rates_free(struct rates *rates) {
  free(rates->rows);
  timeline_free(&rates->latest);
  *rates = (struct rates){0};
}
