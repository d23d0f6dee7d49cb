/* The memory that holds all that a dump is made from, laid out as in image/layout.h. It never moves
 * and is never unmapped, but it can change between private memory and a live file.
 *
 * Functions that change it need TALLY_LOCK_STATE. A failure to allocate becomes a note. */
#ifndef TALLY_CORE_ARENA_H
#define TALLY_CORE_ARENA_H

#include "core/shared.h"
#include "image/layout.h"

#include <stdbool.h>
#include <stddef.h>

void tally_arena_attach(struct tally_shared *shared);
/* Returns the cells of the notes, or NULL. */
uint64_t *tally_arena_create(void);

/* The header is private to the process, so a child sees it as it was at the fork. Its words may be
 * loaded without the lock. */
const struct tally_image_header *tally_arena_header(void);
/* Sets a word of the header, in the live file too. */
#define TALLY_ARENA_SET(field, value) tally_arena_set(&tally_arena_header()->field, value)
void tally_arena_set(const uint64_t *word, uint64_t value);

/* Whether there is a live file, and whether it has fallen behind because it could not grow. */
enum tally_live_state { TALLY_LIVE_NONE, TALLY_LIVE_CURRENT, TALLY_LIVE_BEHIND };
enum tally_live_state tally_arena_live_state(void);
/* Makes the header a forked child's, and leaves the parent's live file as it is. */
void tally_arena_after_fork(void);

uint64_t *tally_arena_cells(size_t count);
/* The cells of one sum, which take less room once there are very many. */
uint64_t *tally_arena_sum_cells(void);

/* Appends a block. `head` starts with a struct tally_block that has its kind; `tail` and at least
 * one zero byte follow it, unless `tail` is NULL. */
const void *tally_arena_append(void *head, size_t head_size, const void *tail, size_t tail_size);

/* Appends a record, whose `id` and `first_total` it fills. */
const struct tally_record_block *tally_arena_record(struct tally_record_block record,
                                                    const char *text, size_t length);

/* The first of `count` new totals, or UINT32_MAX. */
uint32_t tally_arena_totals(uint32_t count);

/* Makes `cells`, which lie in the arena, add to the totals from `first_total`. Returns them, or
 * NULL. */
uint64_t *tally_arena_add_shard(uint32_t first_total, uint32_t count, uint64_t *cells);
/* New cells that add to the totals from `first_total`. */
uint64_t *tally_arena_shard(uint32_t first_total, uint32_t count);

/* A record without text, and its only shard. Sets `id` unless it is NULL. */
uint64_t *tally_arena_record_cells(struct tally_record_block record, uint32_t *id);

/* Moves the arena into the empty file `fd`, which will be found at `path`, or with -1 into private
 * memory. Updates that other threads make meanwhile may be lost. Returns 0 or an errno. */
int tally_arena_move(int fd, const char *path, bool keep_cells);

#endif
