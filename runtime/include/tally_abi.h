/* The one definition of what the pass emits and the runtime reads.
 *
 * Each instrumented module holds a read-only table, which says what its probes mean, and a
 * descriptor, which says where its cells are. A cell is 64 bits that inline code adds to. Probes
 * that are too involved for inline code call the runtime with their index instead.
 *
 * Any change to a layout or to a function's meaning raises TALLY_ABI_VERSION. */
#ifndef TALLY_ABI_H
#define TALLY_ABI_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The runtime also serves version 2, whose `shard_distance` starts at 0, and version 1, whose table
 * is not packed and whose descriptor ends at `state`. */
enum { TALLY_ABI_VERSION = 3 };

/* What a probe does. `value` and `key` are the operands of __tally_apply. */
enum tally_op {
  /* Inline unless keyed. `slot` says where the result is. */
  TALLY_OP_COUNT, /* a counter whose value is slot `slot` once the terms are applied */
  TALLY_OP_SUM,   /* a counter kept in TALLY_SUM_CELLS cells from `slot` */
  TALLY_OP_HIST,  /* a histogram kept in the cells from `slot`, laid out as below */
  /* Data alone. */
  TALLY_OP_STATIC, /* a counter of value 0 that only has sites */
  /* Through __tally_apply, with the meaning of the like-named function in <tally.h>. */
  TALLY_OP_GAUGE,
  TALLY_OP_CAPACITY,
  TALLY_OP_PULSE,
  TALLY_OP_TICK,
  TALLY_OP_EVENT_INT,
  TALLY_OP_EVENT_UINT,
  TALLY_OP_EVENT_DOUBLE, /* `value` holds the bits of a double */
  TALLY_OP_BEGIN,
  TALLY_OP_END,
  /* Through __tally_scope_begin. */
  TALLY_OP_TIMER,
  TALLY_OP_CONTEXT_TEXT, /* pushes the key `name` with the value `text`, or that of `operand` if
                          * __tally_text_key gave it */
  TALLY_OP_CONTEXT_INT,  /* pushes the key `name` with `operand` in decimal */
  /* For `standby`. Code reads the cells from `slot` before it updates the record `name`. */
  TALLY_OP_SWITCH,
  /* Through __tally_apply. Each sets the switches that the pattern `name` selects. */
  TALLY_OP_ON,
  TALLY_OP_OFF,
};

/* A keyed probe has no slot, unless for a key cache. Its name already ends in `:by-KEY`; the
 * runtime adds `/` and the key's text, and applies the op to the record of that name. */
enum tally_key {
  TALLY_KEY_NONE,
  TALLY_KEY_VALUE,   /* `key` in decimal */
  TALLY_KEY_TARGET,  /* the symbol at the address `key` */
  TALLY_KEY_THREAD,  /* `key` is unused */
  TALLY_KEY_CONTEXT, /* `key` is unused */
  TALLY_KEY_CALLER,  /* the struct tally_call_stack at `key`; see tally_abi_callers.h */
  TALLY_KEY_STACK,   /* the same */
  TALLY_KEY_TEXT,    /* `key` is from __tally_text_key */
};

enum tally_probe_flag {
  /* The record belongs to a file-local function: `file` is part of its identity. */
  TALLY_PROBE_LOCAL = 1,
  /* The count is a difference of cells and cannot be negative. Cells read while a thread runs may
   * disagree; a reader takes a negative result as 0. */
  TALLY_PROBE_DERIVED = 2,
  /* A counter that is not worth a line while it is 0. */
  TALLY_PROBE_OMIT_ZERO = 4,
  /* The values are times in nanoseconds. */
  TALLY_PROBE_NANOSECONDS = 16,
};

/* The `slot` of an inline op's probe that only adds sites to its record. */
#define TALLY_NO_SLOT UINT32_MAX

/* Hashes of the code that a record is named after; 0 if unknown. From its lowest bit up, `site` has
 * a hash of the site's body, one of its condition, and a flag. */
struct tally_fingerprint {
  uint32_t function, site;
};
enum {
  TALLY_FUNCTION_HASH_BITS = 24,
  TALLY_SITE_HASH_BITS = 12,
  TALLY_SITE_HOLDS_LOOP = 1 << 2 * TALLY_SITE_HASH_BITS,
};

struct tally_term_range {
  uint32_t first, count;
};

/* Many probes, in one module or several, may name one record: their values add. The record's site
 * count is the sum of `sites` over distinct owners, taking the largest where an owner repeats, so
 * that copies of an inline function, and a library loaded twice, count once. */
struct tally_probe {
  uint64_t owner; /* a hash of the function that holds the sites */
  union {
    int64_t capacity;                     /* of a gauge; 0 if none is given */
    struct tally_term_range flag_terms;   /* of a switch */
    struct tally_fingerprint fingerprint; /* of any other kind of record */
  };
  uint32_t name; /* name, text and file are offsets into the strings; 0 is "" */
  uint32_t text; /* a context's value, a counter's enumerator, or a key's as `0=IDLE,1=BUSY,` */
  uint32_t file;
  uint32_t line; /* 0 if unknown */
  uint32_t sites;
  uint32_t slot;
  uint8_t op;      /* enum tally_op */
  uint8_t key;     /* enum tally_key */
  uint8_t flags;   /* enum tally_probe_flag */
  uint8_t buckets; /* of a histogram or a pulse; 0 for the table's */
  /* Another string, which ends the name, so that a function's blocks share theirs. Only a counter
   * without a key may have one, and its name is then divided where tally_name_stem says. */
  uint32_t suffix;
};

/* Slots below cell_count start as the cells, summed over threads; the rest start at 0. Each term,
 * in order, then does `slots[to] += slots[from] * factor`, wrapping. */
struct tally_term {
  uint32_t to;
  uint32_t from;
  int32_t factor;
};

struct tally_rule_use {
  uint32_t text;    /* offset into the strings */
  uint32_t matched; /* 1 if the rule chose a site in this module */
};

/* An array inside the table: its offset in bytes from the table's start, and its length. */
struct tally_array {
  uint32_t offset;
  uint32_t count;
};

enum tally_update { TALLY_UPDATE_ATOMIC, TALLY_UPDATE_SHARDED };

/* The table holds no pointer, so a copy of its `size` bytes outlives the module. In the module
 * itself all after this header is packed; see common/packing.h. */
struct tally_table {
  uint32_t abi_version; /* first in every version */
  uint32_t size;
  uint64_t identity;   /* a hash of all the rest: the same for a library that is loaded again */
  uint64_t rules_hash; /* of the rules and settings; 0 unless `rules` lists them all */
  uint32_t update;     /* enum tally_update */
  uint32_t buckets;    /* `set buckets` */
  uint32_t cell_count;
  uint32_t slot_count;
  struct tally_array probes;       /* struct tally_probe */
  struct tally_array terms;        /* struct tally_term */
  struct tally_array rules;        /* struct tally_rule_use */
  struct tally_array target_names; /* uint32_t offsets into the strings: ready-made components */
  struct tally_array strings;      /* char; each string ends in NUL */
};

/* A sum is low + carry * 2^64, both signed: whoever overflows `low` adds 1 or -1 to `carry`. */
enum { TALLY_SUM_LOW, TALLY_SUM_CARRY, TALLY_SUM_CELLS };

/* A histogram starts with a sum. MAX holds `value ^ 2^63` and MIN its complement, so both only rise
 * as unsigned numbers and all-zero cells are an empty histogram. Buckets follow (see buckets.h);
 * the number of samples is their total. */
enum { TALLY_HIST_MIN = TALLY_SUM_CELLS, TALLY_HIST_MAX, TALLY_HIST_BUCKETS };

/* A switch lies in the `cells` of its module's descriptor, never in a shard. STATE is odd while it
 * is on, and holds twice the nanoseconds for which it was on before, less twice SINCE if it is on.
 * A *flag* is a cell beside them that is not 0 while any switch of some function is on. A switch
 * names each of its flags as the `to` of a term whose factor is 0. */
enum { TALLY_SWITCH_STATE, TALLY_SWITCH_SINCE, TALLY_SWITCH_CELLS };

/* A module's descriptor. Every member is as large as a pointer. */
struct tally_module {
  const struct tally_table *table; /* first in every version */
  /* Where atomic updates go. Starts as `fallback`; registering points it into the arena. Code may
   * keep the pointer across any call, fork included. */
  int64_t *cells;
  /* cell_count zeroed cells inside the module, for updates that come before the runtime can start,
   * as from an ifunc resolver. They have a shard's head before them, but not its mark. */
  int64_t *fallback;
  const void *const
      *targets; /* the addresses that target_names names; its code may fill them late */
  void *state;  /* the runtime's own; starts null */
  /* For a shared library. The distance from the thread pointer to its variable, which is
   * negative. It stays TALLY_SHARD_NOWHERE if that is not in static thread-local storage; then the
   * runtime gives it a table of shards, by tally_hash_of the thread pointer. */
  intptr_t shard_distance;
  int64_t **recent_shards;
};

#define TALLY_HASH_FACTOR UINT64_C(0x9e3779b97f4a7c15)

static inline uint64_t tally_hash_of(uint64_t word, int bits) {
  return word * TALLY_HASH_FACTOR >> (64 - bits);
}

/* Shards. A shard is one thread's own cells for a module, which it updates without a lock. Code
 * tells a shard from the fallback cells and from null by a bit of its address. */
enum {
  TALLY_SHARD_MARK = 8,
  TALLY_SHARD_HEAD = 3,    /* cells before the first, of which two are used: */
  TALLY_SHARD_OWNER = -1,  /* the thread pointer, for one in `recent_shards` */
  TALLY_SHARD_FRAMES = -2, /* the pass's own, to bound tail calls */
  TALLY_RECENT_SHARD_BITS = 8,
  /* On x86-64, glibc and musl both keep a word at this distance from the thread pointer that only
   * 32-bit code uses, and that stays null. */
  TALLY_SHARD_NOWHERE = 32,
};

/* Key caches. A count or sum by value has one cell, which counts its first few hits and then points
 * to a table of entries, by tally_hash_of the key. An entry is a key and a sum. Code adds to the
 * sum if that entry or the next holds the key, and otherwise calls __tally_apply_uncached. */
enum {
  TALLY_KEY_CACHE_MISSES = 255,
  TALLY_KEY_CACHE_BITS = 9,
  TALLY_KEY_ENTRY_CELLS = 1 + TALLY_SUM_CELLS,
};

/* Version 1's thread-local variable. */
struct tally_shard {
  int64_t *cells;
  uintptr_t attached;
};

/* None of these throws, blocks or changes errno. Any that takes a module may be called before that
 * module's constructor, after its destructor, from a signal handler and from inside malloc. */

/* Called by a constructor and a destructor of priority 0. */
void __tally_register(struct tally_module *module);
void __tally_unregister(struct tally_module *module);

/* Both return the calling thread's shard, or else the fallback cells. The second also puts it where
 * a shared library's code looks. */
int64_t *__tally_shard(struct tally_module *module);
int64_t *__tally_library_shard(struct tally_module *module);
/* Whether the file with this dynamic section, which may be null, was loaded at the program's start.
 */
int32_t __tally_has_static_tls(const void *dynamic_section);
/* Version 1's form of __tally_shard, which also sets `attached`. */
void __tally_attach(struct tally_module *module, struct tally_shard *shard);

/* Takes one sample, atomically. Inline code leaves to this what is negative, outside the
 * histogram's present range, or in buckets that are not split by a power of two. */
void __tally_sample(int64_t *hist_cells, uint32_t buckets, int64_t value);

void __tally_apply(struct tally_module *module, uint32_t probe, int64_t value, int64_t key);
void __tally_apply_uncached(struct tally_module *module, uint32_t probe, int64_t value, int64_t key,
                            int64_t *cell);

/* A text ends at its NUL or after `limit` bytes, which is at most TALLY_MAX_TEXT. The first returns
 * a number that stands for the text in the breakdown with this hash. The second returns 1 or 0. */
int64_t __tally_text_key(uint64_t breakdown, const char *text, uint64_t limit);
int64_t __tally_text_equal(const char *a, uint64_t a_limit, const char *b, uint64_t b_limit);
void __tally_text_copy(char *copy, const char *text, uint64_t limit);

/* Opens a timer or a context that lives no longer than the caller's stack frame, and returns a
 * token for __tally_scope_end. `operand` is the key of a keyed timer or the value of a context.
 * __tally_scope_resume does the same for a coroutine that wakes, and counts no call. */
uint64_t __tally_scope_begin(struct tally_module *module, uint32_t probe, int64_t operand);
uint64_t __tally_scope_resume(struct tally_module *module, uint32_t probe, int64_t operand);
/* Closes the scope, and any that a longjmp left open inside it. A token of 0 does nothing. */
void __tally_scope_end(uint64_t token);

/* For `elapsed`: a reading of the timers' clock, and the nanoseconds since such a reading. */
uint64_t __tally_clock(void);
int64_t __tally_elapsed(uint64_t start);

/* Bracket each call of setjmp: __tally_scope_unwind closes what was opened since `level`. */
uint64_t __tally_scope_level(void);
void __tally_scope_unwind(uint64_t level);

/* What the header for pass authors emits. The pass turns these into table entries and inline code;
 * the runtime defines them for IR that is changed after Tally's pass has run, and there ignores
 * `fidelity`. __tally_foreign_sites adds to a site count, once for each `owner`. */
void __tally_foreign_count(const char *name, int64_t delta, int32_t fidelity);
void __tally_foreign_hist(const char *name, int64_t value, int32_t fidelity);
void __tally_foreign_sites(const char *name, int64_t sites, int32_t fidelity, uint64_t owner,
                           int32_t is_hist);

#ifdef __cplusplus
}
#endif

#endif
