/* The input is a list of bytes to change in a sound live file that has every kind of block. */
#include "image/image.h"
#include "image/live_file.h"
#include "os/pool.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* The pool from malloc, so that the sanitizer knows the bounds of each piece. */
struct tally_pool_chunk {
  _Alignas(16) struct tally_pool_chunk *older;
};

void *tally_pool_take(struct tally_pool *pool, size_t size) {
  struct tally_pool_chunk *chunk = calloc(1, sizeof *chunk + size);
  if (!chunk)
    abort();
  chunk->older = pool->newest;
  pool->newest = chunk;
  return chunk + 1;
}

void tally_pool_free(struct tally_pool *pool) {
  for (struct tally_pool_chunk *chunk; (chunk = pool->newest); free(chunk))
    pool->newest = chunk->older;
}

enum { CELLS_ADDRESS = 0x10000, SPLIT = 1, HIST_CELLS = 132, BASELINE_WORDS = 200 };

struct module {
  struct tally_table table;
  struct tally_probe probes[5];
  struct tally_term terms[2];
  struct tally_rule_use rules[1];
  char strings[16];
};

static struct file {
  struct tally_image_header header;
  uint64_t cells[800];
  uint64_t blocks[210];
} sound;

static uint32_t last_id, total_count;

static void append(void *head, size_t size, const void *tail, size_t tail_size) {
  uint64_t *used = &sound.header.segments[1].used;
  ((struct tally_block *)head)->words = (uint32_t)((size + tail_size + 7) / 8);
  memcpy((char *)sound.blocks + *used, head, size);
  memcpy((char *)sound.blocks + *used + size, tail, tail_size);
  *used += (size + tail_size + 7) / 8 * 8;
}

static void append_shard(uint32_t count) {
  struct tally_shard_block shard = {
      {TALLY_BLOCK_SHARD, 0}, total_count, count, CELLS_ADDRESS + total_count * UINT64_C(8)};
  append(&shard, sizeof shard, "", 0);
  total_count += count;
}

static uint32_t append_record(uint32_t kind, uint32_t label, uint32_t parent, const char *text) {
  struct tally_record_block record = {{kind, 0},   ++last_id, label, parent,
                                      total_count, SPLIT,     1,     7};
  append(&record, sizeof record, text, strlen(text) + 1);
  append_shard(tally_image_record_cells(kind, SPLIT));
  return last_id;
}

#define ARRAY(member, count) {offsetof(struct module, member), count}

static void append_module(void) {
  static const struct module module = {
      {TALLY_ABI_VERSION, sizeof module, 1, 1, TALLY_UPDATE_ATOMIC, SPLIT, 3 + HIST_CELLS,
       4 + HIST_CELLS, ARRAY(probes, 5), ARRAY(terms, 2), ARRAY(rules, 1), ARRAY(strings, 0),
       ARRAY(strings, 16)},
      {{.name = 1, .file = 7, .sites = 1, .slot = 3 + HIST_CELLS, .flags = TALLY_PROBE_DERIVED},
       {.name = 1, .owner = 2, .sites = 2, .slot = 1, .op = TALLY_OP_SUM},
       {.name = 3, .file = 7, .slot = 3, .op = TALLY_OP_HIST, .flags = TALLY_PROBE_LOCAL},
       {.name = 5, .sites = 1, .op = TALLY_OP_TIMER},
       {.name = 5, .op = TALLY_OP_COUNT, .key = TALLY_KEY_VALUE}},
      {{3 + HIST_CELLS, 0, 2}, {3 + HIST_CELLS, 0, -1}},
      {{1, 1}},
      "\0a\0b\0c\0f.c"};
  struct tally_module_block head = {{TALLY_BLOCK_MODULE, 0}, total_count, 0};
  append(&head, sizeof head, &module, sizeof module);
  append_shard(module.table.cell_count);
}

static void make_sound_file(void) {
  size_t cell_count = sizeof sound.cells / 8;
  sound.header = (struct tally_image_header){
      .version = TALLY_LAYOUT_VERSION,
      .scale = UINT64_C(1) << TALLY_SCALE_SHIFT,
      .baseline = CELLS_ADDRESS + sizeof sound.cells - 8 * (1 + BASELINE_WORDS),
      .segment_count = 2,
      .segments = {
          {TALLY_SEGMENT_CELLS, CELLS_ADDRESS, offsetof(struct file, cells), sizeof sound.cells,
           sizeof sound.cells},
          {TALLY_SEGMENT_BLOCKS, 0, offsetof(struct file, blocks), sizeof sound.blocks, 0}}};
  memcpy(sound.header.magic, TALLY_LIVE_MAGIC, TALLY_LIVE_MAGIC_SIZE);
  for (size_t i = 0; i < cell_count - BASELINE_WORDS; i++)
    sound.cells[i] = 1 + i % 7;
  sound.cells[cell_count - 1 - BASELINE_WORDS] = BASELINE_WORDS;
  append_record(TALLY_BLOCK_NOTES, 0, 0, "");
  append(&(struct tally_block){TALLY_BLOCK_PRE_EXEC, 0}, sizeof(struct tally_block), "\n", 2);
  append_module();
  uint32_t name = append_record(TALLY_BLOCK_LABEL, 0, 0, "b");
  uint32_t local = append_record(TALLY_BLOCK_LABEL, 0, name, "\xc3\xa9\t");
  uint32_t group = append_record(TALLY_BLOCK_GROUP, 0, 0, "");
  append_record(TALLY_BLOCK_COUNT, local, 0, "");
  append_record(TALLY_BLOCK_HIST, name, 0, "");
  append_record(TALLY_BLOCK_PULSE, name, group, "");
  append_record(TALLY_BLOCK_GAUGE, name, group, "");
  append_record(TALLY_BLOCK_EVENT, name, append_record(TALLY_BLOCK_CONTEXT, name, 0, "v"), "");
  append_record(TALLY_BLOCK_TIMER, local, append_record(TALLY_BLOCK_TIMER, name, 0, ""), "");
  append_record(TALLY_BLOCK_HIST_SITES, name, 0, "");
  struct tally_record_block counted = {.block.kind = TALLY_BLOCK_COUNTED_LABEL,
                                       .id = ++last_id,
                                       .first_total = total_count,
                                       .owner = CELLS_ADDRESS};
  append(&counted, sizeof counted, "a", 2);
}

static int keep_last_byte(void *last, const char *text, size_t size) {
  *(char *)last = text[size - 1];
  return 0;
}

static bool reads(const struct file *file, size_t size) {
  char last = 0;
  const char *failure = tally_live_read_bytes(file, size, keep_last_byte, &last);
  if (!failure && last != '\n')
    abort();
  return !failure;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (last_id == 0) {
    make_sound_file();
    if (!reads(&sound, sizeof sound))
      abort();
  }
  static struct file file;
  file = sound;
  /* Three bytes say where and what. Half of the places are among the blocks, which matter most. */
  for (; size >= 3; data += 3, size -= 3) {
    size_t place = (size_t)(data[0] & 0x7f) << 8 | data[1];
    if (data[0] & 0x80)
      ((uint8_t *)file.blocks)[place % sizeof file.blocks] = data[2];
    else
      ((uint8_t *)&file)[place % sizeof file] = data[2];
  }
  reads(&file, size == 2 ? ((size_t)data[0] << 8 | data[1]) % sizeof file : sizeof file);
  return 0;
}
