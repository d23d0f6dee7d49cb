#include "image/switches.h"

#include "common/atomics.h"

static const struct tally_probe *probes_of(const struct tally_table *table) {
  return tally_table_array(table, table->probes);
}

uint32_t tally_switches_select(const struct tally_table *table, const struct tally_pattern *pattern,
                               uint32_t *probes) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < table->probes.count; i++) {
    const struct tally_probe *probe = &probes_of(table)[i];
    if (probe->op == TALLY_OP_SWITCH &&
        tally_image_probe_cells(table, probe) == TALLY_SWITCH_CELLS &&
        (!pattern || tally_pattern_matches_record(pattern, tally_table_string(table, probe->name))))
      probes[count++] = i;
  }
  return count;
}

static uint64_t *cells_of(struct tally_switches switches, uint32_t probe) {
  return switches.cells + probes_of(switches.table)[probe].slot;
}

uint64_t tally_switch_closed(const uint64_t *cells, uint64_t state, uint64_t now_ns) {
  uint64_t since = TALLY_LOAD(cells[TALLY_SWITCH_SINCE]);
  return state - 1 + 2 * (now_ns > since ? now_ns : since + 1);
}

bool tally_switch_is_on(struct tally_switches switches, uint32_t probe) {
  return TALLY_LOAD(cells_of(switches, probe)[TALLY_SWITCH_STATE]) % 2;
}

static void add_to_flags(struct tally_switches switches, uint32_t probe, int change) {
  const struct tally_table *table = switches.table;
  const struct tally_term *terms = tally_table_array(table, table->terms);
  struct tally_term_range range = probes_of(table)[probe].flag_terms;
  for (uint32_t i = 0; i < range.count; i++)
    TALLY_ADD(switches.cells[terms[range.first + i].to], change);
}

/* Flags rise first and fall last, so that they are never too low. */
void tally_switch_set(struct tally_switches switches, uint32_t probe, bool on, uint64_t now_ns) {
  uint64_t *cells = cells_of(switches, probe);
  uint64_t state = TALLY_ACQUIRE(cells[TALLY_SWITCH_STATE]);
  if (state % 2 == on)
    return;
  if (on) {
    add_to_flags(switches, probe, 1);
    TALLY_STORE(cells[TALLY_SWITCH_SINCE], now_ns);
  }
  uint64_t next = on ? state + 1 - 2 * now_ns : tally_switch_closed(cells, state, now_ns);
  /* If this fails, another has made the same change. */
  if (TALLY_REPLACE(cells[TALLY_SWITCH_STATE], state, next) != on)
    add_to_flags(switches, probe, -1);
}
