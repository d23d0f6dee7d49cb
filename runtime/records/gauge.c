#include "records/gauge.h"

#include "core/arena.h"
#include "core/heap.h"
#include "records/cells.h"
#include "records/group.h"

/* The level and the capacity are kept here as well as in the cells, which a child gets as zeros. */
struct tally_gauge {
  struct tally_gauge *older;
  uint64_t *cells;
  int64_t level, capacity;
};

static struct tally_gauge **newest;

void tally_gauge_attach(struct tally_shared *shared) {
  newest = tally_shared_take(shared, sizeof(void *));
}

static void *make_gauge(struct tally_label *label, uint32_t split) {
  (void)split;
  struct tally_group *group = tally_group_above(label);
  struct tally_record_block record = {
      .block.kind = TALLY_BLOCK_GAUGE, .label = label->id, .parent = tally_group_id(group)};
  struct tally_gauge *gauge = tally_allocate(sizeof *gauge);
  if (!gauge || !(gauge->cells = tally_arena_record_cells(record, NULL)))
    return NULL;
  gauge->older = *newest;
  TALLY_PUBLISH(*newest, gauge);
  tally_group_enrol(group, KIND_GAUGE, gauge);
  return gauge;
}

static struct tally_gauge *gauge_of(struct tally_label *label) {
  return tally_label_facet(label, KIND_GAUGE, make_gauge, 0);
}

void tally_gauge_set_capacity(struct tally_label *label, int64_t capacity) {
  struct tally_gauge *gauge = gauge_of(label);
  if (gauge) {
    TALLY_STORE(gauge->capacity, capacity);
    TALLY_STORE(gauge->cells[TALLY_GAUGE_CAPACITY], (uint64_t)capacity);
  }
}

void tally_gauge_declare(struct tally_label *label, int64_t capacity) {
  struct tally_gauge *gauge = gauge_of(label);
  if (gauge && capacity && !TALLY_LOAD(gauge->capacity))
    tally_gauge_set_capacity(label, capacity);
}

void tally_gauge_add(struct tally_label *label, int64_t delta) {
  struct tally_gauge *gauge = gauge_of(label);
  if (!gauge)
    return;
  int64_t level = TALLY_ADD(gauge->level, delta);
  TALLY_ADD(gauge->cells[TALLY_GAUGE_CHANGE], (uint64_t)delta);
  uint64_t *peak = &gauge->cells[TALLY_GAUGE_PEAK], seen = TALLY_LOAD(*peak);
  while ((int64_t)seen < level && !TALLY_REPLACE(*peak, seen, (uint64_t)level))
    ;
}

void tally_gauge_sample(struct tally_gauge *gauge) {
  int64_t level = TALLY_LOAD(gauge->level), capacity = TALLY_LOAD(gauge->capacity);
  if (level != 0)
    tally_cells_add(&gauge->cells[TALLY_GAUGE_LEVEL_SUM], level);
  if (capacity > 0 && level >= capacity)
    TALLY_ADD(gauge->cells[TALLY_GAUGE_FULL], 1);
}

void tally_gauge_restart_peaks(void) {
  for (struct tally_gauge *gauge = TALLY_ACQUIRE(*newest); gauge; gauge = gauge->older)
    TALLY_STORE(gauge->cells[TALLY_GAUGE_PEAK], (uint64_t)TALLY_LOAD(gauge->level));
}

void tally_gauge_after_fork(void) {
  for (struct tally_gauge *gauge = *newest; gauge; gauge = gauge->older) {
    uint64_t *cells = gauge->cells;
    cells[TALLY_GAUGE_INHERITED] = (uint64_t)gauge->level - cells[TALLY_GAUGE_CHANGE];
    cells[TALLY_GAUGE_CAPACITY] = (uint64_t)gauge->capacity;
    /* The child may have counted already, if the fork was found out late. */
    if (!cells[TALLY_GAUGE_PEAK] ||
        (int64_t)cells[TALLY_GAUGE_PEAK] < (int64_t)cells[TALLY_GAUGE_INHERITED])
      cells[TALLY_GAUGE_PEAK] = cells[TALLY_GAUGE_INHERITED];
  }
}
