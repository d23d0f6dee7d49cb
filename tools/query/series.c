#include "query/series.h"

#include "common/name.h"
#include "query/name_tree.h"
#include "query/query.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct series *find(struct series *table, const char *name, size_t length) {
  struct series *series = NULL;
  HASH_FIND(hh, table, name, length, series);
  return series;
}

static struct series *series_of(struct timeline *timeline, struct series **table, const char *name,
                                size_t length) {
  struct series *series = find(*table, name, length);
  if (series)
    return series;
  series = pool_new(&timeline->pool, sizeof *series);
  series->name = pool_copy_text(&timeline->pool, name, length);
  HASH_ADD_KEYPTR(hh, *table, series->name, length, series);
  return series;
}

static struct point *latest_point(const struct timeline *timeline, struct series *series) {
  size_t step = timeline->step_count - 1;
  if (series->point_count == 0 || series->points[series->point_count - 1].step != step) {
    series->points = memory_reserve(series->points, &series->point_capacity,
                                    series->point_count + 1, sizeof *series->points);
    series->points[series->point_count++] = (struct point){.step = step};
  }
  return &series->points[series->point_count - 1];
}

static void add_value(struct timeline *timeline, enum kind kind, const char *name, size_t length,
                      int64_t value) {
  if (value == 0)
    return;
  struct series *series = series_of(timeline, &timeline->by_name[kind], name, length);
  if (series->point_count == 0) {
    series->kind = kind;
    timeline->series = memory_reserve(timeline->series, &timeline->series_capacity,
                                      timeline->series_count + 1, sizeof *timeline->series);
    timeline->series[timeline->series_count++] = series;
  }
  struct point *point = latest_point(timeline, series);
  point->value = add_saturating(point->value, value, &(bool){false});
}

/* Also for each name that it is a part of: those that end after its last colon. */
static void add_switch(struct timeline *timeline, const struct standby *standby) {
  int64_t share = (int64_t)ceil(1e6 * standby_share(standby));
  size_t length = strlen(standby->name), colon = 0, end = 0;
  struct tally_name_walk walk = tally_name_walk(standby->name, length);
  while ((end = tally_name_next_separator(&walk)) < length)
    colon = standby->name[end] == ':' ? end + 1 : colon;
  walk.position = colon;
  do {
    end = tally_name_next_separator(&walk);
    struct point *point =
        latest_point(timeline, series_of(timeline, &timeline->switches, standby->name, end));
    point->value = share > point->value ? share : point->value;
  } while (end < length);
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
  for (size_t i = 0; i < profile->standbys.count; i++)
    if (!standby_was_never_on(profile->standbys.items[i]))
      add_switch(timeline, profile->standbys.items[i]);
}

/* Returns whether every counter in the node's total is on standby. */
static bool link_totals(struct timeline *timeline, const struct profile *whole,
                        const struct name_node *node) {
  bool switched = !node->record_count || standby_of(&whole->standbys, node->records[0]->name);
  for (const struct name_node *child = node + 1; child < node + node->size; child += child->size)
    switched &= link_totals(timeline, whole, child) || child->separator != '/';
  struct series *series = find(timeline->by_name[KIND_COUNT], node->name, node->length);
  if (series && !series->on && switched)
    series->on = find(timeline->switches, node->name, node->length);
  return switched;
}

void timeline_link_switches(struct timeline *timeline, struct profile *whole) {
  if (!timeline->switches)
    return;
  for (size_t i = 0; i < timeline->series_count; i++) {
    const struct standby *standby = standby_of(&whole->standbys, timeline->series[i]->name);
    if (standby)
      timeline->series[i]->on = find(timeline->switches, standby->name, strlen(standby->name));
  }
  struct name_tree tree = name_tree_of(whole, 1U << KIND_COUNT);
  for (size_t i = 0; i < tree.count; i += tree.nodes[i].size)
    link_totals(timeline, whole, &tree.nodes[i]);
  name_tree_free(&tree);
}

const struct series *timeline_find(const struct timeline *timeline, enum kind kind,
                                   const char *name) {
  return find(timeline->by_name[kind], name, strlen(name));
}

void timeline_free(struct timeline *timeline) {
  for (size_t kind = 0; kind < KINDS; kind++)
    HASH_CLEAR(hh, timeline->by_name[kind]);
  for (struct series *series = timeline->switches; series; series = series->hh.next)
    free(series->points);
  HASH_CLEAR(hh, timeline->switches);
  for (size_t i = 0; i < timeline->series_count; i++)
    free(timeline->series[i]->points);
  free(timeline->series);
  free(timeline->steps);
  pool_free(&timeline->pool);
  *timeline = (struct timeline){0};
}
