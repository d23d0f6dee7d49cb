#include "modules/module.h"

#include "common/bytes.h"
#include "common/packing.h"
#include "core/arena.h"
#include "core/heap.h"
#include "core/label.h"
#include "core/lock.h"
#include "core/process.h"
#include "image/totals.h"
#include "os/os.h"
#include "records/cells.h"
#include "records/gauge.h"
#include "records/pulse.h"

static struct {
  struct tally_module_state *newest;
  uint64_t unloads;
  uint32_t split;
  bool copy_tables;
} *modules;

void tally_module_attach(struct tally_shared *shared) {
  modules = tally_shared_take(shared, sizeof *modules);
}

void tally_module_create(bool copy_tables) {
  modules->split = TALLY_DEFAULT_SPLIT;
  modules->copy_tables = copy_tables;
}

uint32_t tally_module_split(void) { return TALLY_LOAD(modules->split); }

static void drain_cell(struct tally_module_state *state, uint32_t i, uint64_t value) {
  tally_lock(TALLY_LOCK_STATE);
  if (!state->rules && (state->rules = tally_allocate(state->table->cell_count)))
    tally_totals_module_rules(state->table, state->rules);
  if (state->rules && state->rules[i] == TALLY_RULE_EXTREME)
    tally_cells_raise(&state->cells[i], value);
  else if (state->rules && state->rules[i] == TALLY_RULE_WIDE)
    tally_cells_add(&state->cells[i], (int64_t)value);
  else
    TALLY_ADD(state->cells[i], value);
  tally_unlock(TALLY_LOCK_STATE);
}

static void drain(struct tally_module_state *state, const struct tally_module *module, bool keep) {
  for (uint32_t i = 0; module && i < state->table->cell_count; i++) {
    int64_t *cell = &module->fallback[i];
    uint64_t value = TALLY_LOAD(*cell) ? (uint64_t)TALLY_EXCHANGE(*cell, 0) : 0;
    if (value && keep)
      drain_cell(state, i, value);
  }
}

void tally_module_drain_all(bool keep) {
  tally_lock(TALLY_LOCK_STATE);
  for (struct tally_module_state *state = modules->newest; state; state = state->older)
    drain(state, TALLY_LOAD(state->loaded), keep);
  tally_unlock(TALLY_LOCK_STATE);
}

struct tally_label *tally_module_label(struct tally_module_state *state, uint32_t probe) {
  struct tally_label *label = TALLY_ACQUIRE(state->probes[probe].label);
  if (label)
    return label;
  const struct tally_probe *about = tally_module_probe(state, probe);
  struct tally_label *file = NULL;
  if ((about->flags & TALLY_PROBE_LOCAL) && about->file &&
      !(file = tally_label(tally_table_string(state->table, about->file))))
    return NULL;
  const char *name = tally_table_string(state->table, about->name);
  label = tally_label_in(name, tally_bytes_length(name), file, about->line);
  TALLY_PUBLISH(state->probes[probe].label, label);
  if (about->op == TALLY_OP_TIMER && about->key == TALLY_KEY_NONE)
    TALLY_PUBLISH(state->probes[probe].plain_timer, label);
  return label;
}

/* Gauges and pulses exist from the start: ticks sample those that are never used, too. */
static void declare_sampled(struct tally_module_state *state) {
  for (uint32_t i = 0; i < state->table->probes.count; i++) {
    const struct tally_probe *probe = tally_module_probe(state, i);
    bool gauge = probe->op == TALLY_OP_GAUGE || probe->op == TALLY_OP_CAPACITY;
    if (probe->key != TALLY_KEY_NONE || (!gauge && probe->op != TALLY_OP_PULSE))
      continue;
    struct tally_label *label = tally_module_label(state, i);
    if (label && gauge)
      tally_gauge_declare(label, probe->capacity);
    else if (label)
      tally_pulse_declare(label, tally_probe_split(state->table, probe));
  }
}

/* Returns the table that lasts, or NULL. Where it can, the block only points to it. */
static const struct tally_table *add_table(const struct tally_table *table, uint32_t first_total) {
  bool lasts = tally_os_is_in_program(table);
  struct tally_pool scratch = {NULL};
  if (table->abi_version > 1) {
    lasts = !modules->copy_tables;
    struct tally_table *whole =
        lasts ? tally_allocate(table->size) : tally_pool_take(&scratch, table->size);
    if (!whole) {
      tally_note_add(TALLY_NOTE_NO_MEMORY, !lasts);
      return NULL;
    }
    tally_os_populate(whole, table->size);
    tally_table_unpack(whole, table);
    table = whole;
  }
  bool copied = modules->copy_tables || !lasts;
  struct tally_module_block head = {
      {TALLY_BLOCK_MODULE, 0}, first_total, copied ? 0 : (uintptr_t)table};
  const struct tally_module_block *block =
      tally_arena_append(&head, sizeof head, table, copied ? table->size : 0);
  tally_pool_free(&scratch);
  return block ? tally_image_table(block) : NULL;
}

static bool make_state(void *entry, const void *detail) {
  struct tally_module_state *state = entry;
  const struct tally_table *table = detail;
  /* The cells come first, as a reader refuses far more totals than the file has cells for. */
  uint64_t *cells = tally_arena_cells(table->cell_count);
  state->first_total = cells ? tally_arena_totals(table->cell_count) : UINT32_MAX;
  if (state->first_total == UINT32_MAX || !(state->table = add_table(table, state->first_total)) ||
      !(state->cells = tally_arena_add_shard(state->first_total, table->cell_count, cells)))
    return false;
  if (!modules->newest)
    TALLY_STORE(modules->split, table->buckets);
  declare_sampled(state);
  state->older = modules->newest;
  TALLY_PUBLISH(modules->newest, state);
  return true;
}

static void load(struct tally_module *module) {
  const struct tally_table *table = module->table;
  struct tally_entry key = {.kind = TALLY_ENTRY_MODULE, .number = table->identity};
  struct tally_module_state *state;
  size_t size = sizeof *state + table->probes.count * sizeof state->probes[0];
  while ((state = tally_index_get(&key, size, make_state, table)) && TALLY_LOAD(state->loaded))
    key.owner = state;
  if (!state)
    return;
  TALLY_STORE(state->loaded, module);
  TALLY_PUBLISH(module->cells, (int64_t *)state->cells);
  TALLY_PUBLISH(module->state, state);
  drain(state, module, true);
}

struct tally_module_state *tally_module_state(struct tally_module *module) {
  if (!tally_image_knows_abi(module->table))
    return NULL;
  if (!TALLY_ACQUIRE(module->state)) {
    tally_lock(TALLY_LOCK_STATE);
    if (!module->state)
      load(module);
    tally_unlock(TALLY_LOCK_STATE);
  }
  return TALLY_ACQUIRE(module->state);
}

const char *tally_module_target(uintptr_t address) {
  const char *name = NULL;
  tally_lock(TALLY_LOCK_STATE);
  for (struct tally_module_state *state = modules->newest; state && !name; state = state->older) {
    const uint32_t *names = tally_table_array(state->table, state->table->target_names);
    const struct tally_module *loaded = TALLY_LOAD(state->loaded);
    for (uint32_t i = 0; loaded && !name && i < state->table->target_names.count; i++)
      if ((uintptr_t)loaded->targets[i] == address)
        name = tally_table_string(state->table, names[i]);
  }
  tally_unlock(TALLY_LOCK_STATE);
  return name;
}

void tally_module_unload(struct tally_module *module) {
  struct tally_module_state *state = tally_module_state(module);
  if (!state || TALLY_LOAD(state->loaded) != module)
    return;
  drain(state, module, true);
  TALLY_STORE(state->loaded, NULL);
  TALLY_ADD(modules->unloads, 1);
  tally_lock_await_holder(TALLY_LOCK_STATE); /* who may still be reading the module */
}

uint64_t tally_module_unloads(void) { return TALLY_LOAD(modules->unloads); }
