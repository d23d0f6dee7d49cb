#include "core/arena.h"

#include "common/atomics.h"
#include "common/bytes.h"
#include "core/process.h"
#include "image/image.h"
#include "os/os.h"

#include <errno.h>
#include <fcntl.h>

/* A multiple of every page size. */
enum { GRAIN = 1 << 16 };

static struct {
  struct tally_image_header header;
  struct tally_segment *open[TALLY_SEGMENT_KINDS];
  uint32_t last_id, total_count;
  uint64_t sum_count, *sum_lines;

  enum tally_live_state live;
  struct tally_image_header *mirror; /* the live file's header */
  const char *path;
  struct stat file;
  uint64_t file_size;
} *arena;

void tally_arena_attach(struct tally_shared *shared) {
  arena = tally_shared_take(shared, sizeof *arena);
}

uint64_t *tally_arena_create(void) {
  tally_bytes_copy(arena->header.magic, TALLY_LIVE_MAGIC, sizeof arena->header.magic);
  arena->header.version = TALLY_LAYOUT_VERSION;
  arena->header.runs = 1;
  struct tally_record_block notes = {.block.kind = TALLY_BLOCK_NOTES,
                                     .number = TALLY_NOTE_KINDS - TALLY_FIRST_NOTES};
  return tally_arena_record_cells(notes, NULL);
}

const struct tally_image_header *tally_arena_header(void) { return &arena->header; }

void tally_arena_set(const uint64_t *word, uint64_t value) {
  TALLY_PUBLISH(*(uint64_t *)word, value);
  if (arena->live == TALLY_LIVE_CURRENT)
    TALLY_PUBLISH(((uint64_t *)arena->mirror)[word - (uint64_t *)&arena->header], value);
}

enum tally_live_state tally_arena_live_state(void) { return TALLY_LOAD(arena->live); }

void tally_arena_after_fork(void) {
  struct tally_image_header *header = &arena->header;
  header->runs = header->baseline = header->stop_ns = header->exec_identity = 0;
  header->forked = 1;
  arena->live = TALLY_LIVE_NONE;
}

/* Disk space is reserved first: a write to a hole on a full disk would be a SIGBUS. */
static int map_part(int fd, uint64_t offset, uint64_t size, void **memory) {
  int error = fd < 0 ? 0 : tally_os_reserve(fd, offset, size);
  if (!error && !(*memory = fd < 0 ? tally_os_map(size) : tally_os_map_file(fd, offset, size)))
    error = ENOMEM;
  return error;
}

/* The file is opened anew, because programs close descriptors that they do not know. */
static int extend_file(uint64_t size, void **memory) {
  int fd = tally_os_open(arena->path, O_RDWR);
  if (fd < 0)
    return -fd;
  struct stat status;
  int error = tally_os_fstat(fd, &status);
  if (!error && !tally_os_same_file(&status, &arena->file))
    error = ESTALE;
  if (!error)
    error = map_part(fd, arena->file_size, size, memory);
  tally_os_close(fd);
  return error;
}

static struct tally_segment *add_segment(uint64_t kind, uint64_t need) {
  uint64_t count = arena->header.segment_count;
  uint64_t size = arena->open[kind] ? arena->open[kind]->size / 2 * 3 : 0;
  size = ((size > need ? size : need) + GRAIN - 1) / GRAIN * GRAIN;
  void *memory = NULL;
  if (count == TALLY_MAX_SEGMENTS)
    return NULL;
  if (arena->live == TALLY_LIVE_CURRENT && extend_file(size, &memory) != 0) {
    TALLY_STORE(arena->live, TALLY_LIVE_BEHIND);
    tally_note(TALLY_NOTE_LIVE_INCOMPLETE);
  }
  if (!memory && map_part(-1, 0, size, &memory) != 0)
    return NULL;
  if (kind == TALLY_SEGMENT_CELLS)
    tally_os_wipe_on_fork(memory, size);
  struct tally_segment *segment = &arena->header.segments[count];
  tally_arena_set(&segment->kind, kind);
  tally_arena_set(&segment->address, (uintptr_t)memory);
  tally_arena_set(&segment->offset, arena->file_size);
  tally_arena_set(&segment->size, size);
  arena->file_size += size;
  tally_arena_set(&arena->header.segment_count, count + 1);
  TALLY_PUBLISH(arena->open[kind], segment);
  return segment;
}

static struct tally_segment *segment_with_room(uint64_t kind, uint64_t need) {
  struct tally_segment *segment = arena->open[kind];
  if (!segment || segment->size - segment->used < need)
    segment = add_segment(kind, need);
  if (!segment)
    tally_note(TALLY_NOTE_NO_MEMORY);
  return segment;
}

/* Whole cache lines, so that the shards of two threads never share one. */
uint64_t *tally_arena_cells(size_t count) {
  enum { CACHE_LINE = 64 };
  uint64_t size = (count * sizeof(uint64_t) + CACHE_LINE) / CACHE_LINE * CACHE_LINE;
  struct tally_segment *segment = segment_with_room(TALLY_SEGMENT_CELLS, size);
  if (!segment)
    return NULL;
  tally_arena_set(&segment->used, segment->used + size);
  return (uint64_t *)(uintptr_t)(segment->address + segment->used - size);
}

/* Threads that update neighbours in a cache line slow each other. So the first sums get a line
 * each, and later ones share theirs only with sums that were made a multiple of LINES later, which
 * is a prime. */
uint64_t *tally_arena_sum_cells(void) {
  enum {
    LINES = 1021,
    LINE_CELLS = 8,
    PER_LINE = LINE_CELLS / TALLY_SUM_CELLS,
    BATCH = LINES * PER_LINE
  };
  uint64_t place = arena->sum_count % BATCH;
  bool alone = arena->sum_count < BATCH;
  if (alone || place == 0)
    TALLY_PUBLISH(arena->sum_lines,
                  tally_arena_cells(alone ? TALLY_SUM_CELLS : LINES * LINE_CELLS));
  if (!arena->sum_lines)
    return NULL;
  TALLY_PUBLISH(arena->sum_count, arena->sum_count + 1);
  return arena->sum_lines +
         (alone ? 0 : place % LINES * LINE_CELLS + place / LINES * TALLY_SUM_CELLS);
}

const void *tally_arena_append(void *head, size_t head_size, const void *tail, size_t tail_size) {
  size_t words = (head_size + tail_size) / 8 + (tail != NULL);
  struct tally_segment *segment = segment_with_room(TALLY_SEGMENT_BLOCKS, words * 8);
  if (!segment)
    return NULL;
  uint64_t *block = (uint64_t *)(uintptr_t)(segment->address + segment->used);
  ((struct tally_block *)head)->words = (uint32_t)words;
  block[words - 1] = 0;
  tally_bytes_copy(block, head, head_size);
  tally_bytes_copy((char *)block + head_size, tail, tail_size);
  tally_arena_set(&segment->used, segment->used + words * 8);
  return block;
}

uint32_t tally_arena_totals(uint32_t count) {
  if (count >= UINT32_MAX - arena->total_count) {
    tally_note(TALLY_NOTE_NO_MEMORY);
    return UINT32_MAX;
  }
  arena->total_count += count;
  return arena->total_count - count;
}

const struct tally_record_block *tally_arena_record(struct tally_record_block record,
                                                    const char *text, size_t length) {
  /* The room is checked first, so that a failure uses up no id and no totals. */
  if (!segment_with_room(TALLY_SEGMENT_BLOCKS, sizeof record + length + 8))
    return NULL;
  record.first_total =
      tally_arena_totals(tally_image_record_cells(record.block.kind, record.number));
  record.id = ++arena->last_id;
  if (record.first_total == UINT32_MAX)
    return NULL;
  return tally_arena_append(&record, sizeof record, text, length);
}

uint64_t *tally_arena_add_shard(uint32_t first_total, uint32_t count, uint64_t *cells) {
  struct tally_shard_block shard = {{TALLY_BLOCK_SHARD, 0}, first_total, count, (uintptr_t)cells};
  return cells && tally_arena_append(&shard, sizeof shard, NULL, 0) ? cells : NULL;
}

uint64_t *tally_arena_shard(uint32_t first_total, uint32_t count) {
  return tally_arena_add_shard(first_total, count, tally_arena_cells(count));
}

uint64_t *tally_arena_record_cells(struct tally_record_block record, uint32_t *id) {
  uint32_t count = tally_image_record_cells(record.block.kind, record.number);
  uint64_t *cells = tally_arena_cells(count);
  const struct tally_record_block *block = cells ? tally_arena_record(record, "", 0) : NULL;
  if (!block)
    return NULL;
  if (id)
    *id = block->id;
  return tally_arena_add_shard(block->first_total, count, cells);
}

static int move_segment(struct tally_segment *segment, int fd, uint64_t offset, bool keep_cells) {
  void *memory, *home = (void *)(uintptr_t)segment->address;
  int error = map_part(fd, offset, segment->size, &memory);
  if (error)
    return error;
  if (keep_cells || segment->kind == TALLY_SEGMENT_BLOCKS)
    tally_bytes_copy(memory, home, segment->used);
  if ((error = tally_os_move(memory, home, segment->size)))
    tally_os_unmap(memory, segment->size);
  if (segment->kind == TALLY_SEGMENT_CELLS)
    tally_os_wipe_on_fork(home, segment->size);
  segment->offset = offset;
  return error;
}

int tally_arena_move(int fd, const char *path, bool keep_cells) {
  if (arena->mirror)
    tally_os_unmap(arena->mirror, GRAIN);
  arena->mirror = NULL;
  TALLY_STORE(arena->live, TALLY_LIVE_NONE);
  arena->file_size = GRAIN;
  for (uint64_t i = 0; i < arena->header.segment_count; i++) {
    int error = move_segment(&arena->header.segments[i], fd, arena->file_size, keep_cells);
    if (error)
      return error;
    arena->file_size += arena->header.segments[i].size;
  }
  if (fd < 0)
    return 0;
  void *mirror;
  int error = tally_os_fstat(fd, &arena->file);
  if (error || (error = map_part(fd, 0, GRAIN, &mirror)))
    return error;
  tally_bytes_copy(mirror, &arena->header, sizeof arena->header);
  arena->mirror = mirror;
  arena->path = path;
  TALLY_STORE(arena->live, TALLY_LIVE_CURRENT);
  return 0;
}
