/* Instrumented modules. What the runtime knows of one outlives it, and serves it again when it is
 * loaded again. */
#ifndef TALLY_RECORDS_MODULE_H
#define TALLY_RECORDS_MODULE_H

#include "core/index.h"
#include "image/image.h"

/* Filled on first use. */
struct tally_probe_labels {
  struct tally_label *label;
  struct tally_label *plain_timer; /* the same, for a timer that has no key */
};

struct tally_module_state {
  struct tally_entry entry; /* `number` is the table's identity; `owner` a twin that is loaded */
  struct tally_module_state *older;
  struct tally_module *loaded; /* NULL while it is unloaded */
  const struct tally_table *table;
  uint64_t *cells;
  uint32_t first_total;
  uint8_t *rules; /* enum tally_rule for each cell; made when it is first needed */
  struct tally_probe_labels probes[];
};

struct tally_modules {
  struct tally_module_state *newest;
  uint64_t unloads;
  uint32_t split; /* for histograms whose names are made at run time */
};

/* Registers the module if need be. NULL if that fails. */
struct tally_module_state *tally_module_state(struct tally_module *module);

static inline const struct tally_probe *tally_module_probe(const struct tally_module_state *state,
                                                           uint32_t probe) {
  return (const struct tally_probe *)tally_table_array(state->table, state->table->probes) + probe;
}

/* The probe's name, without any key. NULL on failure. */
struct tally_label *tally_module_label(struct tally_module_state *state, uint32_t probe);

/* Moves what is in the spare cells of loaded modules into the arena, or only clears them. */
void tally_module_drain_all(bool keep);

/* The name that a loaded module has for the function at `address`, or NULL. */
const char *tally_module_target(uintptr_t address);

#endif
