#include "query/series.h"

#include "query/name_tree.h"
#include "query/query.h"

#include <stdlib.h>
#include <string.h>

static struct series *find(struct series *table, const char *name, size_t length) {
  struct series *series = NULL;
  HASH_FIND(hh, table, name, length, series);
  return series;
}

static struct series *series_of(struct timeline *timeline, enum kind kind, const char *name,
                                size_t length) {
  struct series *series = find(timeline->by_name[kind], name, length);
  if (series)
    return series;
  series = pool_new(&timeline->pool, sizeof *series);
  series->name = pool_copy_text(&timeline->pool, name, length);
  series->kind = kind;
  HASH_ADD_KEYPTR(hh, timeline->by_name[kind], series->name, length, series);
  timeline->series = memory_reserve(timeline->series, &timeline->series_capacity,
                                    timeline->series_count + 1, sizeof *timeline->series);
  timeline->series[timeline->series_count++] = series;
  return series;
}

static void add_value(struct timeline *timeline, enum kind kind, const char *name, size_t length,
                      int64_t value) {
  if (value == 0)
    return;
  struct series *series = series_of(timeline, kind, name, length);
  size_t step = timeline->step_count - 1;
  if (series->point_count == 0 || series->points[series->point_count - 1].step != step) {
    series->points = memory_reserve(series->points, &series->point_capacity,
                                    series->point_count + 1, sizeof *series->points);
    series->points[series->point_count++] = (struct point){.step = step};
  }
  struct point *point = &series->points[series->point_count - 1];
  bool overflow = false;
  point->value = add_saturating(point->value, value, &overflow);
}

static int64_t value_of(const struct profile *profile, const struct record *record) {
  if (record->kind == KIND_TIMER)
    return record->timer->self_ns.value;
  return record->kind == KIND_GAUGE ? gauge_level(profile, record) : record->number.value;
}

void timeline_add(struct timeline *timeline, struct profile *profile) {
  timeline->steps = memory_reserve(timeline->steps, &timeline->step_capacity,
                                   timeline->step_count + 1, sizeof *timeline->steps);
  timeline->steps[timeline->step_count++] = (struct step){profile->start_ns, profile->stop_ns};

  struct name_tree tree = name_tree_build(profile);
  for (size_t i = 0; i < tree.count; i++)
    add_value(timeline, KIND_COUNT, tree.nodes[i].name, tree.nodes[i].length, tree.nodes[i].total);
  name_tree_free(&tree);

  for (size_t i = 0; i < profile->record_count; i++) {
    const struct record *record = profile->records[i];
    if (record->kind != KIND_COUNT)
      add_value(timeline, record->kind, record->name, record->name_length,
                value_of(profile, record));
  }
}

const struct series *timeline_find(const struct timeline *timeline, enum kind kind,
                                   const char *name) {
  return find(timeline->by_name[kind], name, strlen(name));
}

void timeline_free(struct timeline *timeline) {
  for (size_t kind = 0; kind < KINDS; kind++)
    HASH_CLEAR(hh, timeline->by_name[kind]);
  for (size_t i = 0; i < timeline->series_count; i++)
    free(timeline->series[i]->points);
  free(timeline->series);
  free(timeline->steps);
  pool_free(&timeline->pool);
  *timeline = (struct timeline){0};
}
