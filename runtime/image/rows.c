#include "image/rows.h"

#include "common/buckets.h"
#include "common/bytes.h"
#include "common/name.h"

/* A function that holds sites of a row. Copies of it in several modules count once. */
struct owner {
  const struct tally_row *row;
  uint64_t owner, sites;
};

struct hashed_text {
  const char *text;
  size_t length;
  uint64_t hash;
};

static struct hashed_text hash_text(const char *text, size_t length) {
  return (struct hashed_text){text, length, tally_bytes_hash(0, text, length)};
}

struct collector {
  struct tally_rows *rows;
  const struct tally_totals *totals;
  struct tally_pool *pool;
  /* Two hash tables of mask + 1 places. `places` holds each row's index plus 1. `owners` holds
   * every owner of a row but the first, which is in the row itself. */
  uint32_t *places;
  struct owner *owners;
  size_t mask;
  uint64_t *group_ticks;         /* by id */
  struct hashed_text file, stem; /* the last of each */
  /* A third, of the names of keyed probes whose values are times. NULL until there is one. */
  const char **timed_breakdowns;
  uint64_t rules_hash;
  uint32_t last_id;
  bool has_counters; /* rows that a counted label might belong to */
  bool only_finding;
  bool out_of_memory;
};

/* A name is compared as a stem and a suffix, since a function's blocks share one long stem.
 * `suffix` is NULL if the name is yet to be divided, and `local_file` if it is global. */
static struct tally_row *find_row(struct collector *collector, uint8_t kind, const char *name,
                                  const char *suffix, const char *local_file, uint8_t split) {
  struct tally_rows *rows = collector->rows;
  if (local_file && local_file != collector->file.text)
    collector->file = hash_text(local_file, tally_bytes_length(local_file));
  if (!suffix) {
    suffix = name + tally_name_stem(name, tally_bytes_length(name));
    collector->stem = hash_text(name, (size_t)(suffix - name));
  } else if (name != collector->stem.text || name[collector->stem.length]) {
    collector->stem = hash_text(name, tally_bytes_length(name));
  }
  size_t length = collector->stem.length;
  uint64_t seed = collector->stem.hash + (local_file ? collector->file.hash : 0) + kind;
  uint32_t hash = (uint32_t)tally_bytes_hash(seed, suffix, tally_bytes_length(suffix));
  size_t place = hash & collector->mask;
  bool split_clash = false;
  for (; collector->places[place]; place = (place + 1) & collector->mask) {
    struct tally_row *row = &rows->list[collector->places[place] - 1];
    if (row->hash != hash || row->kind != kind || row->local != (local_file != NULL) ||
        row->length != length || !tally_bytes_equal(row->name, name, length) ||
        !tally_bytes_same(row->suffix, suffix) ||
        (local_file && !tally_bytes_same(row->file, local_file)))
      continue;
    if (row->split == split)
      return row;
    if (tally_merged_split(row->split, split)) {
      row->split = (uint8_t)tally_merged_split(row->split, split);
      return row;
    }
    split_clash = true;
  }
  if (collector->only_finding)
    return NULL;
  collector->has_counters |= kind == KIND_COUNT && !local_file;
  struct tally_row *row = &rows->list[rows->count++];
  row->after_id = collector->last_id;
  collector->places[place] = (uint32_t)rows->count;
  row->name = name;
  row->suffix = suffix;
  row->length = (uint32_t)length;
  row->hash = hash;
  row->file = local_file;
  row->local = local_file != NULL;
  row->kind = kind;
  row->split = split;
  row->split_clash = split_clash;
  return row;
}

static void add_sites(struct collector *collector, struct tally_row *row, uint64_t owner,
                      uint32_t sites) {
  if (sites == 0)
    return;
  if (row->sites == 0 || row->first_owner == owner) {
    row->first_owner = owner;
    if (sites > row->first_owner_sites) {
      row->sites += sites - row->first_owner_sites;
      row->first_owner_sites = sites;
    }
    return;
  }
  struct owner *entry;
  for (uint64_t hash = tally_bytes_mix(tally_bytes_mix(0, owner), (uintptr_t)row);; hash++) {
    entry = &collector->owners[hash & collector->mask];
    if (!entry->row || (entry->row == row && entry->owner == owner))
      break;
  }
  if (sites > entry->sites) {
    row->sites += sites - entry->sites;
    *entry = (struct owner){row, owner, sites};
  }
}

static void add_line(struct tally_row *row, uint32_t line) {
  if (line && (row->line == 0 || line < row->line))
    row->line = line;
}

static void add_part(struct collector *collector, struct tally_row *row, const uint64_t *words,
                     uint64_t ticks, uint32_t split) {
  struct tally_row_part *part = tally_pool_take(collector->pool, sizeof *part);
  collector->out_of_memory |= !part;
  if (part) {
    *part = (struct tally_row_part){row->parts, words, ticks, split};
    row->parts = part;
  }
}

static void add_value(struct tally_row *row, struct tally_wide value) {
  row->value = tally_wide_add(row->value, value);
}

/* Where the name is, or would go. */
static const char **timed_breakdown(const struct collector *collector, const char *name,
                                    size_t length) {
  for (uint64_t hash = tally_bytes_hash(0, name, length);; hash++) {
    const char **place = &collector->timed_breakdowns[hash & collector->mask];
    if (!*place ||
        (tally_bytes_length(*place) == length && tally_bytes_equal(*place, name, length)))
      return place;
  }
}

static void add_timed_breakdown(struct collector *collector, const char *name) {
  if (!collector->timed_breakdowns)
    collector->timed_breakdowns =
        tally_pool_take(collector->pool, (collector->mask + 1) * sizeof(const char *));
  collector->out_of_memory |= !collector->timed_breakdowns;
  if (collector->timed_breakdowns)
    *timed_breakdown(collector, name, tally_bytes_length(name)) = name;
}

/* A key's record is made at run time and has no probe, but its name starts with its probe's. */
static bool is_in_timed_breakdown(const struct collector *collector, const char *name) {
  if (!collector->timed_breakdowns)
    return false;
  size_t length = tally_bytes_length(name);
  struct tally_name_walk walk = tally_name_walk(name, length);
  for (size_t start = 0, end; (end = tally_name_next_separator(&walk)) < length; start = end)
    if (name[start] == ':' && name[end] == '/' && *timed_breakdown(collector, name, end))
      return true;
  return false;
}

static void add_probe(struct collector *collector, const struct tally_table *table,
                      const struct tally_probe *probe, const uint64_t *cells,
                      const uint64_t *slots) {
  uint8_t kind = (uint8_t)tally_op_kind(probe->op);
  const char *name = tally_table_string(table, probe->name);
  bool nanoseconds = probe->flags & TALLY_PROBE_NANOSECONDS;
  if (nanoseconds && probe->key != TALLY_KEY_NONE)
    add_timed_breakdown(collector, name);
  if (probe->op == TALLY_OP_SWITCH && tally_image_probe_cells(table, probe) == TALLY_SWITCH_CELLS)
    add_part(collector, find_row(collector, TALLY_ROW_SWITCH, name, NULL, NULL, 0),
             cells + probe->slot, 0, 0);
  if (kind == TALLY_NO_KIND || probe->op == TALLY_OP_END || probe->key != TALLY_KEY_NONE || !*name)
    return;
  if ((probe->flags & TALLY_PROBE_OMIT_ZERO) && probe->op == TALLY_OP_COUNT &&
      (tally_image_probe_cells(table, probe) == 0 || slots[probe->slot] == 0))
    return;
  const char *file = probe->file ? tally_table_string(table, probe->file) : NULL;
  struct tally_row *row = find_row(
      collector, kind, name, probe->suffix ? tally_table_string(table, probe->suffix) : NULL,
      probe->flags & TALLY_PROBE_LOCAL ? file : NULL,
      kind == KIND_HIST ? (uint8_t)tally_probe_split(table, probe) : 0);
  row->nanoseconds |= nanoseconds;
  if (row->local) {
    add_line(row, probe->line);
  } else if (!row->file && probe->sites) {
    row->file = file;
    row->line = probe->line;
  }
  add_sites(collector, row, probe->owner, probe->sites);
  uint64_t fingerprint =
      (uint64_t)probe->fingerprint.site << TALLY_FUNCTION_HASH_BITS | probe->fingerprint.function;
  if (kind != KIND_GAUGE && fingerprint > row->fingerprint)
    row->fingerprint = fingerprint;
  if (probe->text)
    row->enumerator = tally_table_string(table, probe->text);
  if (tally_image_probe_cells(table, probe) == 0)
    return;
  if (probe->op == TALLY_OP_HIST) {
    add_part(collector, row, cells + probe->slot, 0, tally_probe_split(table, probe));
  } else if (probe->op == TALLY_OP_SUM) {
    add_value(row, tally_totals_wide(cells + probe->slot));
  } else {
    int64_t count = (int64_t)slots[probe->slot];
    add_value(row,
              tally_wide_signed(count < 0 && (probe->flags & TALLY_PROBE_DERIVED) ? 0 : count));
  }
}

/* A module's slots: its cells, and the counts that its counter expressions derive from them. */
static const uint64_t *derive_slots(struct collector *collector, const struct tally_table *table,
                                    const uint64_t *cells) {
  if (table->terms.count == 0 && table->slot_count == table->cell_count)
    return cells;
  uint64_t *slots = tally_pool_take(collector->pool, table->slot_count * sizeof *slots);
  if (!slots)
    return NULL;
  tally_bytes_copy(slots, cells, table->cell_count * sizeof *slots);
  const struct tally_term *terms = tally_table_array(table, table->terms);
  for (uint32_t i = 0; i < table->terms.count; i++)
    slots[terms[i].to] += slots[terms[i].from] * (uint64_t)(int64_t)terms[i].factor;
  return slots;
}

static void add_module(struct collector *collector, const struct tally_module_block *module) {
  struct tally_rows *rows = collector->rows;
  const struct tally_table *table = tally_image_table(module);
  if (table->rules_hash) {
    rows->mixed_rules |= collector->rules_hash && collector->rules_hash != table->rules_hash;
    collector->rules_hash = table->rules_hash;
  }
  const struct tally_rule_use *rules = tally_table_array(table, table->rules);
  for (uint32_t i = 0; i < table->rules.count; i++) {
    const char *text = tally_table_string(table, rules[i].text);
    struct tally_row *row = find_row(collector, TALLY_ROW_RULE, text, NULL, NULL, 0);
    row->value.low |= rules[i].matched != 0;
    row->listed |= table->rules_hash != 0;
  }

  const uint64_t *cells = collector->totals->words + module->first_total;
  const uint8_t *cell_rules = collector->totals->rules + module->first_total;
  for (uint32_t i = 0; table->update == TALLY_UPDATE_ATOMIC && i < table->cell_count; i++)
    if (cell_rules[i] == TALLY_RULE_ADD && (int64_t)cells[i] > 0)
      rows->atomic_updates += cells[i];

  const uint64_t *slots = derive_slots(collector, table, cells);
  collector->out_of_memory |= !slots;
  const struct tally_probe *probes = tally_table_array(table, table->probes);
  for (uint32_t i = 0; slots && i < table->probes.count; i++) {
    rows->has_derived |= (probes[i].flags & TALLY_PROBE_DERIVED) != 0;
    add_probe(collector, table, &probes[i], cells, slots);
  }
}

static void add_record(struct collector *collector, const struct tally_record_block *record) {
  const struct tally_totals *totals = collector->totals;
  const uint64_t *words = totals->words + record->first_total;
  uint32_t block = record->block.kind;
  uint8_t kind = tally_image_shape(block).feeds;
  collector->last_id = record->id;
  if (block == TALLY_BLOCK_GROUP)
    collector->group_ticks[record->id] = collector->group_ticks[record->parent] + words[0];
  if (kind == TALLY_NO_KIND)
    return;
  const struct tally_record_block *label = totals->records[record->label];
  const char *file = label->parent ? tally_record_block_text(totals->records[label->parent]) : NULL;
  struct tally_row *row = find_row(collector, kind, tally_record_block_text(label), NULL, file,
                                   kind == KIND_HIST ? (uint8_t)record->number : 0);
  collector->rows->of_record[record->id] = row;
  if (file)
    add_line(row, (uint32_t)label->number);
  row->nanoseconds |= is_in_timed_breakdown(collector, row->name);
  row->pulse |= block == TALLY_BLOCK_PULSE;
  if (block == TALLY_BLOCK_COUNT)
    add_value(row, tally_totals_wide(words));
  else if (block == TALLY_BLOCK_COUNT_SITES || block == TALLY_BLOCK_HIST_SITES)
    add_sites(collector, row, record->owner, record->sites);
  else if (kind != KIND_TIMER && kind != KIND_EVENT)
    add_part(collector, row, words, collector->group_ticks[record->parent], record->number);
}

static void add_counted_labels(struct collector *collector) {
  const struct tally_totals *totals = collector->totals;
  collector->only_finding = true;
  for (size_t id = 1; collector->has_counters && id < totals->id_count; id++) {
    const struct tally_record_block *label = totals->records[id];
    if (!label || label->block.kind != TALLY_BLOCK_COUNTED_LABEL)
      continue;
    struct tally_row *row =
        find_row(collector, KIND_COUNT, tally_record_block_text(label), NULL, NULL, 0);
    if (row) {
      collector->rows->of_record[id] = row;
      add_value(row, tally_totals_wide(totals->words + label->first_total));
    }
  }
}

bool tally_rows_collect(struct tally_rows *rows, const struct tally_image *image,
                        const struct tally_totals *totals, struct tally_pool *pool) {
  size_t size = 16;
  while (size < 2 * totals->name_count)
    size *= 2;
  *rows = (struct tally_rows){.count = 0};
  struct collector collector = {.rows = rows, .totals = totals, .pool = pool, .mask = size - 1};
  if (!(rows->list = tally_pool_take(pool, totals->name_count * sizeof *rows->list)) ||
      !(rows->of_record = tally_pool_take(pool, totals->id_count * sizeof(void *))) ||
      !(collector.group_ticks = tally_pool_take(pool, totals->id_count * sizeof(uint64_t))) ||
      !(collector.places = tally_pool_take(pool, size * sizeof *collector.places)) ||
      !(collector.owners = tally_pool_take(pool, size * sizeof *collector.owners)))
    return false;
  struct tally_cursor cursor = {0, 0};
  for (const struct tally_block *block; (block = tally_image_next(image, &cursor));) {
    if (block->kind == TALLY_BLOCK_MODULE)
      add_module(&collector, (const void *)block);
    else if (block->kind >= TALLY_BLOCK_LABEL)
      add_record(&collector, (const void *)block);
  }
  add_counted_labels(&collector);
  for (size_t i = 0; collector.rules_hash && i < rows->count; i++)
    rows->mixed_rules |= rows->list[i].kind == TALLY_ROW_RULE && !rows->list[i].listed;
  return !collector.out_of_memory && tally_enumerators_collect(&rows->enumerators, image, pool);
}
