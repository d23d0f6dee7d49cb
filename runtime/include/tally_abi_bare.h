/* What the pass emits under `set runtime=bare`, and the bare runtime reads.
 *
 * The pass writes all of the dump's text but for the numbers. No module registers itself: each puts
 * a pointer to its descriptor in one section, whose bounds the linker gives. Every member of a
 * struct here is as large as a pointer. */
#ifndef TALLY_ABI_BARE_H
#define TALLY_ABI_BARE_H

#include "tally_abi.h"

#define TALLY_BARE_SECTION "tally_modules"

#ifdef __cplusplus
extern "C" {
#endif

/* In any text, these bytes stand for the ID of the last `file` line, and for a new ID. */
enum { TALLY_BARE_FILE_ID = 1, TALLY_BARE_NEW_FILE_ID };

/* A module's script is a list of steps. Each is one of these bytes, its operands, and its texts,
 * which end in NUL. An operand has 7 bits in a byte, the lowest first, as in LEB128. */
enum tally_bare_step {
  TALLY_BARE_END,
  TALLY_BARE_TEXT, /* one text */
  /* The rest have two texts, and a number goes between them. */
  TALLY_BARE_SUM, /* the index of its first cell */
  /* Pairs of a 32-bit factor and the index of a cell, up to a factor of 0. The step may also have
   * these flags, which mean the same as those of a tally_probe. */
  TALLY_BARE_COUNT,
  TALLY_BARE_DERIVED = 4,
  TALLY_BARE_OMIT_ZERO = 8,
};

enum tally_bare_kind { TALLY_BARE_HIST, TALLY_BARE_GAUGE, TALLY_BARE_TIMER };

/* A histogram, gauge or timer. The linker gives all modules that name it the same cells. */
struct tally_bare_record {
  uint64_t *cells;
  const char *file;      /* the `file` line that `text` needs, or "" */
  const char *text;      /* the start of its line and then the end, each with a NUL */
  uintptr_t kind;        /* enum tally_bare_kind */
  uintptr_t split;       /* of a histogram: a power of two */
  uintptr_t value_count; /* of the cells from TALLY_BARE_VALUES on */
};

/* A record's first cell says which dump wrote it last, so that only one module does. A histogram's
 * other cells are as in tally_abi.h. A timer has one, for the calls that found no path. */
enum { TALLY_BARE_WRITTEN_BY, TALLY_BARE_VALUES };
enum { TALLY_BARE_LEVEL = TALLY_BARE_VALUES, TALLY_BARE_PEAK, TALLY_BARE_CAPACITY };

struct tally_bare_module {
  const char *version; /* __tally_bare_version_1, so that no other runtime links */
  const char *script;
  uint64_t *cells; /* of counters */
  uintptr_t cell_count;
  const struct tally_bare_record *records, *records_end;
  uint64_t (*clock)(void); /* tally_clock_ns if the module needs it, so that the linker does too */
};

extern const char __tally_bare_version_1;

/* Each module with timers defines these, and the linker keeps one pair: room for the paths
 * and a root, and the index of the last path's first cell. */
enum { TALLY_BARE_PATH_CELLS = 6 };
extern uint64_t __tally_bare_paths[];
extern const uint32_t __tally_bare_last_path;

/* Probes call these, and those of tally_abi.h that compare text, read the clock and close scopes.
 * Where the processor can add to a cell by itself, counts are inline code. */
void __tally_bare_hit(uint64_t *cell);
void __tally_bare_count(uint64_t *cell, int64_t delta);
void __tally_bare_sum(uint64_t *cells, int64_t delta);
void __tally_bare_sample(const struct tally_bare_record *hist, int64_t value);
void __tally_bare_gauge(const struct tally_bare_record *gauge, int64_t delta);
void __tally_bare_capacity(const struct tally_bare_record *gauge, int64_t capacity);
void __tally_bare_begin(const struct tally_bare_record *timer);
void __tally_bare_end(const struct tally_bare_record *timer);
/* `calls` is 0 for a coroutine that wakes, and otherwise 1. */
uint64_t __tally_bare_scope_begin(const struct tally_bare_record *timer, uint32_t calls);

#ifdef __cplusplus
}
#endif

#endif
