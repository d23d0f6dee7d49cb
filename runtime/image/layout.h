/* The arena's layout, which is also a live file's. It is private to one release.
 *
 * The arena is a header and segments of two kinds. Blocks say what is measured; they are only ever
 * appended, and never change. Cells hold the numbers. So any prefix of the blocks is a consistent
 * picture, which another thread or process can read without a lock, and a forked child starts from
 * zero by replacing the cells alone.
 *
 * Modules and records each own a range of totals. A shard is cells that add to such a range. */
#ifndef TALLY_IMAGE_LAYOUT_H
#define TALLY_IMAGE_LAYOUT_H

#include "tally_abi.h"

#include <stdint.h>

#define TALLY_LIVE_MAGIC "\x89TALLY\r\n"

enum {
  TALLY_LAYOUT_VERSION = 2, /* each so far only adds to the one before */
  TALLY_MAX_SEGMENTS = 64,
  TALLY_SCALE_SHIFT = 32,
  TALLY_COST_SHIFT = 8,
};

enum tally_segment_kind { TALLY_SEGMENT_BLOCKS, TALLY_SEGMENT_CELLS, TALLY_SEGMENT_KINDS };

struct tally_segment {
  uint64_t kind;
  uint64_t address; /* in the program; blocks refer to cells by such addresses */
  uint64_t offset;  /* in the live file */
  uint64_t size, used;
};

enum tally_clock_kind {
  TALLY_CLOCK_UNUSED,
  TALLY_CLOCK_CPU,
  TALLY_CLOCK_MONOTONIC,
};

struct tally_image_header {
  char magic[8];
  uint64_t version;
  uint64_t runs;
  uint64_t forked;   /* a child, whose parent's dump covers its time and the pre-exec dumps */
  uint64_t start_ns; /* since 1970: the start or the last reset */
  /* Set while the process is ending or replacing itself; stop_ns is 0 at other times. */
  uint64_t stop_ns, stop_ticks, cpu_ns, exec_identity;
  uint64_t clock;    /* enum tally_clock_kind */
  uint64_t scale;    /* nanoseconds to a tick << TALLY_SCALE_SHIFT */
  uint64_t cost;     /* the ticks that timing adds to one interval << TALLY_COST_SHIFT */
  uint64_t baseline; /* the address of a struct tally_baseline that reset left, or 0 */
  uint64_t resets;
  uint64_t segment_count;
  struct tally_segment segments[TALLY_MAX_SEGMENTS];
};

/* Totals as they once were. It stands among the cells. */
struct tally_baseline {
  uint64_t count;
  uint64_t words[];
};

enum tally_block_kind {
  TALLY_BLOCK_MODULE,
  TALLY_BLOCK_SHARD,
  TALLY_BLOCK_PRE_EXEC,
  /* The rest are a struct tally_record_block. */
  TALLY_BLOCK_LABEL,   /* the name `text`; if it is file-local, in the label `parent` at `number` */
  TALLY_BLOCK_NOTES,   /* a cell for each of the first TALLY_FIRST_NOTES + `number` notes */
  TALLY_BLOCK_COUNT,   /* a sum */
  TALLY_BLOCK_HIST,    /* a histogram whose split is `number` */
  TALLY_BLOCK_PULSE,   /* the same, where the other ticks of the group `parent` are zeros */
  TALLY_BLOCK_GAUGE,   /* sampled by the ticks of the group `parent` */
  TALLY_BLOCK_GROUP,   /* a cell of ticks, to which those of the group `parent` add */
  TALLY_BLOCK_CONTEXT, /* the key `label` with the value `text`, inside `parent` */
  TALLY_BLOCK_EVENT,   /* in the context `parent` */
  TALLY_BLOCK_TIMER,   /* inside the timer `parent` */
  TALLY_BLOCK_COUNT_SITES, /* `sites` of `owner` */
  TALLY_BLOCK_HIST_SITES,  /* the same, for a histogram whose split is `number` */
  /* A global label that is also its own TALLY_BLOCK_COUNT, and the shard of that at `owner`. A
   * program may make millions of counters by name, and this is all that one needs. */
  TALLY_BLOCK_COUNTED_LABEL,
  /* Its text is a struct tally_requests, which unlike all other blocks does change. */
  TALLY_BLOCK_REQUESTS,
  TALLY_BLOCK_KINDS,
};

struct tally_block {
  uint32_t kind;
  uint32_t words; /* the whole block's size, in units of 8 bytes */
};

/* A module has a total for each cell. */
struct tally_module_block {
  struct tally_block block;
  uint64_t first_total;
  uint64_t table; /* the address of one that is never unloaded; in a file 0, and a copy follows */
};

struct tally_shard_block {
  struct tally_block block;
  uint32_t first_total, count;
  uint64_t cells;
};

/* Whole dumps that the process wrote to this path before it ran exec. */
struct tally_pre_exec_block {
  struct tally_block block;
  char text[];
};

/* Ids rise from 1 in the order of the blocks; 0 is none. A text follows, often empty. */
struct tally_record_block {
  struct tally_block block;
  uint32_t id, label, parent, first_total;
  uint32_t number, sites;
  uint64_t owner;
};

static inline const char *tally_record_block_text(const struct tally_record_block *record) {
  return (const char *)(record + 1);
}

enum {
  TALLY_GAUGE_CHANGE,    /* of the level, by this process */
  TALLY_GAUGE_INHERITED, /* the level at the fork */
  TALLY_GAUGE_PEAK,
  TALLY_GAUGE_CAPACITY,
  TALLY_GAUGE_FULL,
  TALLY_GAUGE_LEVEL_SUM,
  TALLY_GAUGE_CELLS = TALLY_GAUGE_LEVEL_SUM + TALLY_SUM_CELLS,
};

/* Extremes are kept as in a histogram: MAX is a key that sorts as unsigned, and MIN its complement.
 * Integers from 2^63 up are their own keys, and have a pair to themselves. */
enum {
  TALLY_EVENT_COUNT,
  TALLY_EVENT_SUM,
  TALLY_EVENT_REAL_SUM = TALLY_EVENT_SUM + TALLY_SUM_CELLS,
  TALLY_EVENT_MIN,
  TALLY_EVENT_MAX,
  TALLY_EVENT_HIGH_MIN,
  TALLY_EVENT_HIGH_MAX,
  TALLY_EVENT_REAL_MIN,
  TALLY_EVENT_REAL_MAX,
  TALLY_EVENT_CELLS,
};

/* An interval is a time during which a timer is its thread's innermost. TICKS holds twice the sum
 * of the finished intervals. While one is going on, TICKS is odd and has twice that interval's
 * start subtracted, so a reader learns the state and the time from a single load. */
enum {
  TALLY_TIMER_CALLS,
  TALLY_TIMER_INTERVALS,
  TALLY_TIMER_TICKS,
  TALLY_TIMER_SINCE, /* the start of the latest interval */
  TALLY_TIMER_CELLS,
};

#define TALLY_SIGN_BIT (UINT64_C(1) << 63)

/* The keys are in docs/format.md. */
#define TALLY_NOTES(NOTE)                                                                          \
  NOTE(NO_MEMORY, "no-memory")                                                                     \
  NOTE(OTHER_ABI, "other-abi")                                                                     \
  NOTE(BAD_NAME, "bad-name")                                                                       \
  NOTE(TOO_EARLY, "too-early")                                                                     \
  NOTE(NESTED_SIGNALS, "nested-signals")                                                           \
  NOTE(UNMATCHED_END, "unmatched-end")                                                             \
  NOTE(UNMATCHED_POP, "unmatched-pop")                                                             \
  NOTE(LEFT_OPEN, "left-open")                                                                     \
  NOTE(CUT_SHORT, "cut-short")                                                                     \
  NOTE(TOO_DEEP, "too-deep")                                                                       \
  NOTE(TIMER_PATHS, "timer-paths")                                                                 \
  NOTE(CONTEXTS, "contexts")                                                                       \
  NOTE(NOT_A_NUMBER, "not-a-number")                                                               \
  NOTE(NO_TICKS, "no-ticks")                                                                       \
  NOTE(LOG_DROPPED, "log-dropped")                                                                 \
  NOTE(LIVE_INCOMPLETE, "live-incomplete")                                                         \
  NOTE(UNSEEN_FORK, "unseen-fork")                                                                 \
  NOTE(REPLACED, "replaced")                                                                       \
  NOTE(LOST_PROCESS, "lost-process")                                                               \
  NOTE(ENDED_IN_TIMER, "ended-in-timer")

/* The notes that every live file has cells for. New ones go last, so that older files stay
 * readable. */
enum { TALLY_FIRST_NOTES = 18 };

#define TALLY_NOTE_CONSTANT(name, key) TALLY_NOTE_##name,
enum tally_note { TALLY_NOTES(TALLY_NOTE_CONSTANT) TALLY_NOTE_KINDS };

#endif
