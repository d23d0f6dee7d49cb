/* The memory that holds all that a dump is made from, laid out as in image/layout.h. It never moves
 * and is never unmapped, but it can change between private memory and a live file.
 *
 * All of these need TALLY_LOCK_STATE. Those that allocate note a failure. */
#ifndef TALLY_CORE_ARENA_H
#define TALLY_CORE_ARENA_H

#include "image/layout.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

struct tally_arena {
  /* Private, so that a child sees it as it was at the fork. */
  struct tally_image_header header;
  struct tally_segment *open[TALLY_SEGMENT_KINDS];
  uint32_t last_id, total_count;

  struct tally_image_header *mirror; /* the live file's header; NULL if there is no such file */
  const char *path;
  struct stat file;
  uint64_t file_size;
  int growth_error; /* why the file stopped following the arena, if it has */
};

/* Sets a word of the header, in the live file too. */
void tally_arena_set(uint64_t *word, uint64_t value);

uint64_t *tally_arena_cells(size_t count);

/* Appends a block. `head` starts with a struct tally_block that has its kind; `tail` and at least
 * one zero byte follow it, unless `tail` is NULL. */
const void *tally_arena_append(void *head, size_t head_size, const void *tail, size_t tail_size);

/* Appends a record, whose `id` and `first_total` it fills. */
const struct tally_record_block *tally_arena_record(struct tally_record_block record,
                                                    const char *text, size_t length);

/* The first of `count` new totals, or UINT32_MAX. */
uint32_t tally_arena_totals(uint32_t count);

/* New cells that add to the totals from `first_total`. */
uint64_t *tally_arena_shard(uint32_t first_total, uint32_t count);

/* A record without text, and its only shard. Sets `id` unless it is NULL. */
uint64_t *tally_arena_record_cells(struct tally_record_block record, uint32_t *id);

/* Moves the arena into the empty file `fd`, which will be found at `path`, or with -1 into private
 * memory. Updates that other threads make meanwhile may be lost. Returns 0 or an errno. */
int tally_arena_move(int fd, const char *path, bool keep_cells);

#endif
