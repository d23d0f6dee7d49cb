/* Instrumented modules. What the runtime knows of one outlives it, and serves it again when it is
 * loaded again. */
#ifndef TALLY_MODULES_MODULE_H
#define TALLY_MODULES_MODULE_H

#include "core/index.h"
#include "image/image.h"

/* A probe's name, looked up when the probe first fires. */
struct tally_probe_labels {
  struct tally_label *label;
  struct tally_label *plain_timer; /* the same, for a timer that has no key */
};

struct tally_module_state {
  /* `number` is the table's identity. If two libraries with equal tables are loaded at once, the
   * second has a state of its own, whose `owner` is the first one's. */
  struct tally_entry entry;
  struct tally_module_state *older;
  struct tally_module *loaded; /* NULL while it is unloaded */
  const struct tally_table *table;
  uint64_t *cells;
  int64_t **recent_shards;
  uint32_t first_total;
  uint8_t *rules;     /* enum tally_rule for each cell; made when it is first needed */
  bool has_switching; /* tally_switching_add has seen it */
  struct tally_probe_labels probes[];
};

void tally_module_attach(struct tally_shared *shared);
/* A live file needs its own copy of every table. */
void tally_module_create(bool copy_tables);

/* Registers the module if need be. NULL if that fails, or the module has another ABI. */
struct tally_module_state *tally_module_state(struct tally_module *module);
/* Makes no system call in the usual case, as it may run where the program forbids them. */
void tally_module_unload(struct tally_module *module);
/* How many modules have been unloaded. */
uint64_t tally_module_unloads(void);

/* How a histogram whose name is made at run time splits its buckets: as the first module's do. */
uint32_t tally_module_split(void);

static inline const struct tally_probe *tally_module_probe(const struct tally_module_state *state,
                                                           uint32_t probe) {
  return (const struct tally_probe *)tally_table_array(state->table, state->table->probes) + probe;
}

/* The probe's name, without any key. NULL on failure. */
struct tally_label *tally_module_label(struct tally_module_state *state, uint32_t probe);

/* Moves what is in the fallback cells of loaded modules into the arena, or only clears them. */
void tally_module_drain_all(bool keep);

/* The name that a loaded module has for the function at `address`, or NULL. */
const char *tally_module_target(uintptr_t address);

#endif
