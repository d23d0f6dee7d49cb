#include "image/check.h"

#include "common/buckets.h"
#include "common/bytes.h"
#include "os/pool.h"

/* Reading may cost this many steps for each byte in use; only a forged file needs more. */
enum { WORK_PER_BYTE = 256, FREE_WORK = 1 << 24 };
/* A record claims its totals before it gets cells, and the program may be killed in between. */
enum { TOTALS_WITHOUT_CELLS = 1 << 20 };

static const char damaged[] = "the live file is damaged";

struct checked_record {
  uint32_t length; /* of a label's text */
  uint8_t kind;    /* TALLY_BLOCK_MODULE, which no record is, for an unused id */
};

struct checker {
  const struct tally_image *image;
  struct checked_record *records; /* by id */
  uint64_t last_id, id_limit;
  uint64_t total_count, total_limit;
  uint64_t work_left;
};

const char *tally_check_header(const struct tally_image_header *header, uint64_t file_size,
                               uint64_t *extent) {
  if (header->version < 1 || header->version > TALLY_LAYOUT_VERSION)
    return "the live file is from another release of Tally";
  if (header->segment_count > TALLY_MAX_SEGMENTS || header->runs > 1)
    return damaged;
  *extent = sizeof *header;
  for (uint64_t i = 0; i < header->segment_count; i++) {
    const struct tally_segment *segment = &header->segments[i];
    if (segment->kind >= TALLY_SEGMENT_KINDS || segment->offset < *extent ||
        (segment->offset | segment->used) % 8 != 0 || segment->used > segment->size)
      return damaged;
    if (segment->offset > file_size || segment->size > file_size - segment->offset)
      return "the live file is cut short";
    *extent = segment->offset + segment->size;
  }
  return NULL;
}

static bool spend(struct checker *checker, uint64_t work) {
  if (work > checker->work_left)
    return false;
  checker->work_left -= work;
  return true;
}

static bool claim_totals(struct checker *checker, uint64_t first, uint64_t count) {
  if (first < checker->total_count || first > checker->total_limit ||
      count > checker->total_limit - first)
    return false;
  checker->total_count = first + count;
  return true;
}

static bool is_split(uint64_t split) { return split >= 1 && split <= TALLY_MAX_SPLIT; }

static bool holds_array(const struct tally_table *table, struct tally_array array, size_t size,
                        size_t alignment) {
  return array.count == 0 ||
         (array.offset % alignment == 0 && array.offset + array.count * size <= table->size);
}

#define HOLDS(table, array, type) holds_array(table, (table)->array, sizeof(type), _Alignof(type))

static bool check_string(struct checker *checker, const struct tally_table *table,
                         uint32_t offset) {
  return offset < table->strings.count &&
         spend(checker, tally_bytes_length(tally_table_string(table, offset)));
}

static bool check_flags(struct checker *checker, const struct tally_table *table,
                        struct tally_term_range range) {
  if ((uint64_t)range.first + range.count > table->terms.count || !spend(checker, range.count))
    return false;
  const struct tally_term *terms = tally_table_array(table, table->terms);
  for (uint32_t i = 0; i < range.count; i++)
    if (terms[range.first + i].to >= table->cell_count)
      return false;
  return true;
}

static bool check_probe(struct checker *checker, const struct tally_table *table,
                        const struct tally_probe *probe) {
  if (!is_split(tally_probe_split(table, probe)) ||
      (probe->op == TALLY_OP_SWITCH && !check_flags(checker, table, probe->flag_terms)))
    return false;
  uint64_t cells = tally_image_probe_cells(table, probe);
  uint64_t limit = probe->op == TALLY_OP_COUNT && probe->key == TALLY_KEY_NONE ? table->slot_count
                                                                               : table->cell_count;
  return tally_op_kind(probe->op) != TALLY_UNKNOWN_OP &&
         (cells == 0 || probe->slot + cells <= limit) && spend(checker, cells) &&
         check_string(checker, table, probe->name) && check_string(checker, table, probe->suffix) &&
         check_string(checker, table, probe->file) && check_string(checker, table, probe->text);
}

static bool check_module(struct checker *checker, const struct tally_module_block *module,
                         uint64_t size) {
  if (size < sizeof *module + sizeof(struct tally_table) || module->table)
    return false;
  const struct tally_table *table = tally_image_table(module);
  if (table->size > size - sizeof *module || !tally_image_knows_abi(table) ||
      !is_split(table->buckets) || table->slot_count < table->cell_count ||
      table->slot_count - table->cell_count > size ||
      !claim_totals(checker, module->first_total, table->cell_count) ||
      !HOLDS(table, probes, struct tally_probe) || !HOLDS(table, terms, struct tally_term) ||
      !HOLDS(table, rules, struct tally_rule_use) || !HOLDS(table, strings, char) ||
      (table->strings.count && *tally_table_string(table, table->strings.count - 1)))
    return false;
  const struct tally_probe *probes = tally_table_array(table, table->probes);
  for (uint32_t i = 0; i < table->probes.count; i++)
    if (!check_probe(checker, table, &probes[i]))
      return false;
  const struct tally_term *terms = tally_table_array(table, table->terms);
  for (uint32_t i = 0; i < table->terms.count; i++)
    if (terms[i].to >= table->slot_count || terms[i].from >= table->slot_count)
      return false;
  const struct tally_rule_use *rules = tally_table_array(table, table->rules);
  for (uint32_t i = 0; i < table->rules.count; i++)
    if (!check_string(checker, table, rules[i].text))
      return false;
  return true;
}

static bool check_shard(struct checker *checker, const struct tally_shard_block *shard,
                        uint64_t size) {
  return size == sizeof *shard &&
         (uint64_t)shard->first_total + shard->count <= checker->total_count &&
         tally_image_cells(checker->image, shard->cells, shard->count) &&
         spend(checker, shard->count);
}

static bool refers_to(struct checker *checker, uint32_t id, uint8_t kind) {
  return id <= checker->last_id && checker->records[id].kind == kind &&
         spend(checker, checker->records[id].length);
}

static bool check_record(struct checker *checker, const struct tally_record_block *record,
                         uint64_t size) {
  uint32_t kind = record->block.kind;
  struct tally_block_shape shape = tally_image_shape(kind);
  if (size <= sizeof *record || ((const char *)record)[size - 1] != '\0' ||
      record->id <= checker->last_id || record->id > checker->id_limit ||
      (shape.has_label ? !refers_to(checker, record->label, TALLY_BLOCK_LABEL)
                       : record->label != 0) ||
      (record->parent && !refers_to(checker, record->parent, shape.parent)) ||
      (shape.feeds == KIND_HIST && !is_split(record->number)) ||
      (kind == TALLY_BLOCK_NOTES && record->number > TALLY_NOTE_KINDS - TALLY_FIRST_NOTES) ||
      !claim_totals(checker, record->first_total, tally_image_record_cells(kind, record->number)))
    return false;
  if (kind == TALLY_BLOCK_COUNTED_LABEL) {
    if (!tally_image_cells(checker->image, record->owner, TALLY_SUM_CELLS))
      return false;
    kind = TALLY_BLOCK_LABEL;
  }
  uint32_t file_length = kind == TALLY_BLOCK_LABEL ? checker->records[record->parent].length : 0;
  checker->last_id = record->id;
  checker->records[record->id] = (struct checked_record){(uint32_t)size + file_length, kind};
  return true;
}

static bool check_block(struct checker *checker, const struct tally_block *block) {
  uint64_t size = block->words * UINT64_C(8);
  switch (block->kind) {
  case TALLY_BLOCK_MODULE:
    return check_module(checker, (const void *)block, size);
  case TALLY_BLOCK_SHARD:
    return check_shard(checker, (const void *)block, size);
  case TALLY_BLOCK_PRE_EXEC:
    return size > sizeof *block && ((const char *)block)[size - 1] == '\0';
  default:
    return block->kind < TALLY_BLOCK_KINDS && check_record(checker, (const void *)block, size);
  }
}

const char *tally_check_blocks(const struct tally_image *image) {
  const struct tally_image_header *header = image->header;
  uint64_t used[TALLY_SEGMENT_KINDS] = {0, 0};
  for (uint64_t i = 0; i < header->segment_count; i++)
    used[header->segments[i].kind] += header->segments[i].used;
  struct checker checker = {
      .image = image,
      .id_limit = used[TALLY_SEGMENT_BLOCKS] / 8,
      .total_limit = TOTALS_WITHOUT_CELLS + (used[0] + used[1]) / 8,
      .work_left = FREE_WORK + WORK_PER_BYTE * (used[0] + used[1]),
  };
  struct tally_pool pool = {NULL};
  checker.records = tally_pool_take(&pool, (checker.id_limit + 1) * sizeof *checker.records);
  if (!checker.records)
    return "there is not enough memory to read the live file";
  bool sound = header->baseline == 0 || tally_image_baseline(image);
  struct tally_cursor cursor = {0, 0};
  for (const struct tally_block *block; sound && (block = tally_image_next(image, &cursor));)
    sound = cursor.offset <= header->segments[cursor.segment].used && check_block(&checker, block);
  tally_pool_free(&pool);
  return sound ? NULL : damaged;
}
