#include "modules/switching.h"

#include "common/atomics.h"
#include "common/bytes.h"
#include "common/pattern_parts.h"
#include "core/arena.h"
#include "core/heap.h"
#include "core/lock.h"
#include "core/process.h"
#include "image/switches.h"
#include "os/os.h"
#include "os/pool.h"

enum { SERIAL_AT_START = 1 }; /* of TALLY_ON */

/* A module that has switches. */
struct panel {
  struct panel *older;
  struct tally_switches switches;
  uint32_t count, *probes;
  bool *on_at_fork; /* for each of `probes` */
};

/* The switches of one module that a pattern selects. */
struct selection {
  struct selection *older;
  const struct panel *panel;
  uint32_t count, probes[];
};

/* The pattern of TALLY_ON, or of some rules. */
struct known_pattern {
  struct known_pattern *older;
  struct selection *selections;
  uint64_t order;    /* its latest */
  uint64_t finished; /* an order that would change nothing while its serial is the present one */
  bool is_checked;
  char text[];
};

/* The lists only grow, and are read without the lock. Of a panel and a pattern, whichever is added
 * later makes their selection. */
static struct {
  struct panel *panels;
  struct known_pattern *patterns;
  struct tally_requests *requests;
  uint64_t *serial, own_serial;
  bool live;
} *switching;

void tally_switching_attach(struct tally_shared *shared) {
  switching = tally_shared_take(shared, sizeof *switching);
}

static void *allocate(size_t size) {
  tally_lock(TALLY_LOCK_STATE);
  void *memory = tally_allocate(size);
  tally_unlock(TALLY_LOCK_STATE);
  return memory;
}

/* Room for the index of each of the table's probes, or for a number that belongs to it. */
static void *take_for_probes(struct tally_pool *scratch, const struct tally_table *table,
                             size_t size) {
  void *memory = tally_pool_take(scratch, table->probes.count * size);
  tally_note_add(TALLY_NOTE_NO_MEMORY, !memory);
  return memory;
}

/* As tally_switches_select. Sets `flaw` to what is wrong with the text, or to NULL. */
static uint32_t match(const char *text, const struct tally_table *table, uint32_t *probes,
                      const char **flaw) {
  struct tally_pool scratch = {NULL};
  struct tally_pattern_error error = {0, "out of memory"};
  int saved = *tally_os_errno();
  void *room = tally_pool_take(&scratch, tally_pattern_size(text));
  struct tally_pattern *pattern = room ? tally_pattern_compile_in(room, text, &error) : NULL;
  uint32_t count = pattern ? tally_switches_select(table, pattern, probes) : 0;
  *flaw = pattern ? pattern->flaw.cause : error.cause;
  if (pattern && pattern->has_regex)
    regfree(&pattern->regex);
  tally_pool_free(&scratch);
  *tally_os_errno() = saved;
  return count;
}

/* NULL if it selects nothing. `probes` is room for all of the panel's. */
static const struct selection *add_selection(struct known_pattern *pattern,
                                             const struct panel *panel, uint32_t *probes) {
  const char *flaw;
  uint32_t count = match(pattern->text, panel->switches.table, probes, &flaw);
  if (!TALLY_EXCHANGE(pattern->is_checked, true) && flaw && count == 0)
    tally_warn("TALLY_ON is malformed:", flaw, 0);
  struct selection *added = count ? allocate(sizeof *added + count * sizeof *probes) : NULL;
  if (!added)
    return NULL;
  added->panel = panel;
  added->count = count;
  tally_bytes_copy(added->probes, probes, count * sizeof *probes);
  tally_lock(TALLY_LOCK_STATE);
  added->older = pattern->selections;
  TALLY_PUBLISH(pattern->selections, added);
  tally_unlock(TALLY_LOCK_STATE);
  return added;
}

static struct known_pattern *find_pattern(const char *text) {
  struct known_pattern *pattern = TALLY_ACQUIRE(switching->patterns);
  while (pattern && !tally_bytes_same(pattern->text, text))
    pattern = pattern->older;
  return pattern;
}

/* Needs TALLY_LOCK_STATE. */
static struct known_pattern *add_pattern(const char *text) {
  size_t length = tally_bytes_length(text);
  struct known_pattern *added = tally_allocate(sizeof *added + length + 1);
  if (added) {
    tally_bytes_copy(added->text, text, length);
    added->older = switching->patterns;
    TALLY_PUBLISH(switching->patterns, added);
  }
  return added;
}

void tally_switching_create(bool live) {
  switching->live = live;
  switching->own_serial = SERIAL_AT_START;
  switching->serial = &switching->own_serial;
  const char *text = tally_os_variable("TALLY_ON");
  struct known_pattern *pattern = text && *text ? add_pattern(text) : NULL;
  if (pattern)
    pattern->order = tally_order(SERIAL_AT_START, true);
}

/* NULL if memory runs out. */
static struct known_pattern *pattern_of_rule(const struct tally_module_state *state,
                                             uint32_t probe) {
  const char *text = tally_table_string(state->table, tally_module_probe(state, probe)->name);
  struct known_pattern *pattern = find_pattern(text);
  if (pattern)
    return pattern;
  tally_lock(TALLY_LOCK_STATE);
  const struct panel *panel = NULL;
  if (!(pattern = find_pattern(text)) && (pattern = add_pattern(text))) {
    pattern->is_checked = true; /* by the compiler */
    panel = switching->panels;
  }
  tally_unlock(TALLY_LOCK_STATE);
  for (; panel; panel = panel->older) {
    struct tally_pool scratch = {NULL};
    uint32_t *probes = take_for_probes(&scratch, panel->switches.table, sizeof *probes);
    if (probes)
      add_selection(pattern, panel, probes);
    tally_pool_free(&scratch);
  }
  return pattern;
}

/* Needs TALLY_LOCK_STATE. */
static void add_requests(struct tally_pool *scratch) {
  struct tally_requests *empty = tally_pool_take(scratch, sizeof *empty);
  if (!empty)
    return;
  empty->serial = TALLY_LOAD(switching->own_serial) + 1;
  const struct tally_record_block *block =
      tally_arena_record((struct tally_record_block){.block.kind = TALLY_BLOCK_REQUESTS},
                         (char *)empty, sizeof *empty);
  if (!block)
    return;
  TALLY_PUBLISH(switching->requests, (struct tally_requests *)tally_record_block_text(block));
  TALLY_PUBLISH(switching->serial, &switching->requests->serial);
}

static void raise_orders(uint64_t *orders, const uint32_t *probes, uint32_t count, uint64_t order) {
  for (uint32_t i = 0; i < count; i++)
    if (orders[probes[i]] < order)
      orders[probes[i]] = order;
}

/* Sets each switch of a new panel as the last request that selects it did. `patterns` are those
 * that came before the panel. */
static void catch_up(const struct panel *panel, struct known_pattern *patterns, uint32_t *probes,
                     uint64_t *orders) {
  for (struct known_pattern *pattern = patterns; pattern; pattern = pattern->older) {
    const struct selection *selection = add_selection(pattern, panel, probes);
    if (selection)
      raise_orders(orders, selection->probes, selection->count, TALLY_ACQUIRE(pattern->order));
  }
  const struct tally_requests *requests = TALLY_ACQUIRE(switching->requests);
  for (size_t i = 0; requests && i < TALLY_REMEMBERED_REQUESTS; i++) {
    uint64_t order = TALLY_ACQUIRE(requests->latest[i].order);
    if (order == 0)
      continue;
    char text[TALLY_REMEMBERED_PATTERN_SIZE] = ""; /* the file may change at any time */
    tally_bytes_copy(text, requests->latest[i].pattern, sizeof text - 1);
    const char *flaw;
    raise_orders(orders, probes, match(text, panel->switches.table, probes, &flaw), order);
  }
  uint64_t now_ns = 0;
  for (const uint32_t *probe = panel->probes; probe < panel->probes + panel->count; probe++) {
    if (orders[*probe] % 2 == 0)
      continue;
    now_ns = now_ns ? now_ns : tally_os_clock_ns(CLOCK_REALTIME);
    bool from_start = orders[*probe] == tally_order(SERIAL_AT_START, true);
    tally_switch_set(panel->switches, *probe, true,
                     from_start ? TALLY_LOAD(tally_arena_header()->start_ns) : now_ns);
  }
}

static void add_panel(const struct tally_module_state *state, uint32_t count,
                      struct tally_pool *scratch) {
  const struct tally_table *table = state->table;
  uint32_t *probes = take_for_probes(scratch, table, sizeof *probes);
  uint64_t *orders = take_for_probes(scratch, table, sizeof *orders);
  struct panel *panel = allocate(sizeof *panel + count * (sizeof *probes + sizeof(bool)));
  if (!probes || !orders || !panel)
    return;
  panel->switches = (struct tally_switches){table, state->cells};
  panel->probes = (uint32_t *)(panel + 1);
  panel->on_at_fork = (bool *)(panel->probes + count);
  panel->count = tally_switches_select(table, NULL, panel->probes);

  tally_lock(TALLY_LOCK_STATE);
  if (switching->live && !switching->requests)
    add_requests(scratch);
  struct known_pattern *patterns = switching->patterns;
  panel->older = switching->panels;
  TALLY_PUBLISH(switching->panels, panel);
  tally_unlock(TALLY_LOCK_STATE);
  catch_up(panel, patterns, probes, orders);
}

void tally_switching_add(struct tally_module_state *state) {
  /* A library that is loaded again has been switched all along. */
  if (TALLY_EXCHANGE(state->has_switching, true))
    return;
  uint32_t count = 0;
  for (uint32_t i = 0; i < state->table->probes.count; i++) {
    uint8_t op = tally_module_probe(state, i)->op;
    count += op == TALLY_OP_SWITCH;
    if (op == TALLY_OP_ON || op == TALLY_OP_OFF)
      pattern_of_rule(state, i);
  }
  struct tally_pool scratch = {NULL};
  if (count)
    add_panel(state, count, &scratch);
  tally_pool_free(&scratch);
}

void tally_switching_fire(struct tally_module_state *state, uint32_t probe) {
  bool on = tally_module_probe(state, probe)->op == TALLY_OP_ON;
  struct known_pattern *pattern = pattern_of_rule(state, probe);
  uint64_t *serial = TALLY_ACQUIRE(switching->serial);
  if (!pattern || TALLY_ACQUIRE(pattern->finished) == tally_order(TALLY_LOAD(*serial), on))
    return;
  uint64_t own = TALLY_ADD(*serial, 1), now_ns = tally_os_clock_ns(CLOCK_REALTIME);
  TALLY_PUBLISH(pattern->order, tally_order(own, on));
  for (const struct selection *selection = TALLY_ACQUIRE(pattern->selections); selection;
       selection = selection->older)
    for (uint32_t i = 0; i < selection->count; i++)
      tally_switch_set(selection->panel->switches, selection->probes[i], on, now_ns);
  if (TALLY_ADD(*serial, 1) == own + 1)
    TALLY_PUBLISH(pattern->finished, tally_order(own + 1, on));
}

void tally_switching_warn_of_vain_rules(void) {
  for (const struct known_pattern *pattern = TALLY_ACQUIRE(switching->patterns); pattern;
       pattern = pattern->older)
    if (TALLY_ACQUIRE(pattern->order) > tally_order(SERIAL_AT_START, true) &&
        !TALLY_ACQUIRE(pattern->selections) && !tally_arena_header()->forked)
      tally_warn("an 'on' or 'off' rule found no record on standby, whose names are like "
                 "time/parse or entry/parse, for its pattern",
                 pattern->text, 0);
}

void tally_switching_before_fork(void) {
  for (struct panel *panel = TALLY_ACQUIRE(switching->panels); panel; panel = panel->older)
    for (uint32_t i = 0; i < panel->count; i++)
      TALLY_STORE(panel->on_at_fork[i], tally_switch_is_on(panel->switches, panel->probes[i]));
}

void tally_switching_after_fork(void) {
  TALLY_ADD(*switching->serial, 1);
  for (struct panel *panel = switching->panels; panel; panel = panel->older)
    for (uint32_t i = 0; i < panel->count; i++)
      tally_switch_set(panel->switches, panel->probes[i], panel->on_at_fork[i],
                       tally_arena_header()->start_ns);
}
