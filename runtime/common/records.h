/* The one table of the kinds of record and their fields. The dump's writer and reader, merging,
 * subtraction, `tally get` and the JSON, CSV and SQLite exports all follow from it. docs/format.md
 * says what each field means. */
#ifndef TALLY_COMMON_RECORDS_H
#define TALLY_COMMON_RECORDS_H

#include "tally_abi.h"

#include <stdbool.h>

/* clang-format off */

/* A record's line is `WORD NAME NUMBER`, and then fields. Numbers merge by sum. The plural names the
 * kind's table in SQLite. Put a new kind last: tables that lack its row then fail to compile.
 *
 *     constant word   plural        the number's key, type, least value and report */
#define TALLY_KINDS(KIND)                                                                          \
  KIND(COUNT,   count, "counters",   "value", TOTAL,   INT64_MIN, SHOWN)                           \
  KIND(HIST,    hist,  "histograms", "count", TOTAL,   0,         SHOWN)                           \
  KIND(GAUGE,   gauge, "gauges",     "level", INTEGER, INT64_MIN, COMPUTED)                        \
  KIND(TIMER,   timer, "timers",     "calls", TOTAL,   0,         SHOWN)                           \
  KIND(EVENT,   event, "events",     "count", TOTAL,   0,         SHOWN)

/* Each kind's fields, in the order in which the command writes and reports them. `member` is the
 * field's name in the command's structs. The columns `type`, `merge` and `absent` are constants of
 * the enums below. `report` says what `tally get` and the exports give under the key: the stored
 * value (SHOWN), nothing (HIDDEN), or the result of read_KIND_MEMBER in tools/query/fields.c
 * (COMPUTED). A DERIVED field is computed in the same way, and is in no dump.
 *
 *      kind    member        key              type     merge     absent         report */
#define TALLY_FIELDS_count(FIELD, DERIVED)                                                         \
  DERIVED(count, sites,       "static",        INTEGER)

#define TALLY_FIELDS_hist(FIELD, DERIVED)                                                          \
  FIELD(hist,   sum,          "sum",           TOTAL,   SUM,      ZERO,          SHOWN)            \
  FIELD(hist,   min,          "min",           INTEGER, LEAST,    NO_SAMPLES,    SHOWN)            \
  FIELD(hist,   max,          "max",           INTEGER, GREATEST, NO_SAMPLES,    SHOWN)            \
  FIELD(hist,   split,        "split",         SPLIT,   COARSER,  DEFAULT_SPLIT, HIDDEN)           \
  FIELD(hist,   buckets,      "buckets",       BUCKETS, SUM,      NO_SAMPLES,    HIDDEN)           \
  FIELD(hist,   ticks,        "ticks",         FLAG,    GREATEST, ZERO,          HIDDEN)           \
  FIELD(hist,   bounds,       "bounds",        FLAG,    GREATEST, ZERO,          HIDDEN)

#define TALLY_FIELDS_gauge(FIELD, DERIVED)                                                         \
  FIELD(gauge,  max,          "max",           INTEGER, GREATEST, ZERO,          SHOWN)            \
  DERIVED(gauge, mean,        "mean",          REAL)                                               \
  FIELD(gauge,  capacity,     "capacity",      INTEGER, GREATEST, ZERO,          SHOWN)            \
  FIELD(gauge,  inherited,    "inherited",     INTEGER, GREATEST, ZERO,          HIDDEN)           \
  FIELD(gauge,  ticks,        "ticks",         COUNT,   SUM,      ZERO,          HIDDEN)           \
  FIELD(gauge,  level_sum,    "level_sum",     INTEGER, SUM,      ZERO,          HIDDEN)           \
  FIELD(gauge,  full,         "full",          COUNT,   SUM,      ZERO,          SHOWN)            \
  FIELD(gauge,  peaks,        "peaks",         TOTAL,   SUM,      ONE_RUNS_MAX,  HIDDEN)           \
  FIELD(gauge,  bounds,       "bounds",        FLAG,    GREATEST, ZERO,          HIDDEN)

#define TALLY_FIELDS_timer(FIELD, DERIVED)                                                         \
  FIELD(timer,  id,           "id",            ID,      IDENTITY, ZERO,          HIDDEN)           \
  FIELD(timer,  parent,       "parent",        PARENT,  IDENTITY, ZERO,          HIDDEN)           \
  FIELD(timer,  total_ns,     "total_ns",      TOTAL,   RISING,   ZERO,          SHOWN)            \
  FIELD(timer,  self_ns,      "self_ns",       TOTAL,   RISING,   ZERO,          SHOWN)            \
  FIELD(timer,  cost_ns,      "cost_ns",       INTEGER, RISING,   ZERO,          HIDDEN)

#define TALLY_FIELDS_event(FIELD, DERIVED)                                                         \
  FIELD(event,  context,      "context",       CONTEXT, IDENTITY, ZERO,          HIDDEN)           \
  FIELD(event,  sum,          "sum",           WIDE,    SUM,      NO_INTEGERS,   COMPUTED)         \
  FIELD(event,  min,          "min",           WIDE,    LEAST,    NO_INTEGERS,   COMPUTED)         \
  FIELD(event,  max,          "max",           WIDE,    GREATEST, NO_INTEGERS,   COMPUTED)         \
  FIELD(event,  real_sum,     "real_sum",      REAL,    SUM,      NO_REALS,      HIDDEN)           \
  FIELD(event,  real_min,     "real_min",      REAL,    LEAST,    NO_REALS,      HIDDEN)           \
  FIELD(event,  real_max,     "real_max",      REAL,    GREATEST, NO_REALS,      HIDDEN)           \
  FIELD(event,  run_sums,     "run_sums",      TOTAL,   SUM,      ONE_RUNS_SUM,  HIDDEN)           \
  FIELD(event,  bounds,       "bounds",        FLAG,    GREATEST, ZERO,          HIDDEN)

/* The fields of every kind. They follow a record's location. */
#define TALLY_SHARED_FIELDS(FIELD)                                                                 \
  FIELD(record, sites,        "static",        COUNT,   GREATEST, LOCATED,       HIDDEN)           \
  FIELD(record, module_sites, "module_static", COUNT,   RISING,   ZERO,          HIDDEN)           \
  FIELD(record, nanoseconds,  "ns",            FLAG,    GREATEST, ZERO,          HIDDEN)           \
  FIELD(record, enumerator,   "enumerator",    TEXT,    AGREED,   ZERO,          HIDDEN)           \
  FIELD(record, fingerprint,  "hash",          COUNT,   GREATEST, ZERO,          HIDDEN)           \
  FIELD(record, overflow,     "overflow",      FLAG,    GREATEST, ZERO,          HIDDEN)

/* clang-format on */

enum tally_field_type {
  TALLY_TYPE_INTEGER, /* signed, of 64 bits */
  TALLY_TYPE_COUNT,   /* an integer that is never negative */
  TALLY_TYPE_TOTAL,   /* an integer with its spread over runs: KEY.loose and KEY.squares */
  TALLY_TYPE_WIDE,    /* from -2^63 to 2^64-1 */
  TALLY_TYPE_REAL,
  TALLY_TYPE_FLAG,
  TALLY_TYPE_TEXT,
  TALLY_TYPE_SPLIT,   /* from 1 to TALLY_MAX_SPLIT */
  TALLY_TYPE_BUCKETS, /* LOW:COUNT,... */
  TALLY_TYPE_ID,      /* a timer's own ID in its dump */
  TALLY_TYPE_PARENT,  /* the ID of a timer */
  TALLY_TYPE_CONTEXT, /* the ID of a context */
};

enum tally_merge {
  TALLY_MERGE_SUM,
  /* A sum, of which a later snapshot may show slightly less, as when the clock's calibration has
   * improved. The difference between two snapshots stops at 0. `tally diff` takes such a total
   * for a time. */
  TALLY_MERGE_RISING,
  TALLY_MERGE_LEAST,
  TALLY_MERGE_GREATEST,
  TALLY_MERGE_COARSER,  /* by tally_merged_split */
  TALLY_MERGE_AGREED,   /* a text, or TALLY_DISPUTED if the records have different ones */
  TALLY_MERGE_IDENTITY, /* says which record this is; such fields come first */
};

#define TALLY_DISPUTED "?"

/* What it means if a line leaves the field out. */
enum tally_absence {
  /* The field has a default. */
  TALLY_ABSENT_ZERO,
  TALLY_ABSENT_DEFAULT_SPLIT,
  TALLY_ABSENT_LOCATED,      /* 1 if the record has a location, else 0 */
  TALLY_ABSENT_ONE_RUNS_MAX, /* the gauge's `max` in a dump of one run, else 0 */
  TALLY_ABSENT_ONE_RUNS_SUM, /* the event's sum in a dump of at most one run, else 0 */
  /* The field has no value, like the least of no samples. */
  TALLY_ABSENT_NO_SAMPLES,
  TALLY_ABSENT_NO_INTEGERS,
  TALLY_ABSENT_NO_REALS,
};

#define TALLY_NOTHING(...)

#define TALLY_KIND_CONSTANT(constant, ...) KIND_##constant,
enum kind { TALLY_KINDS(TALLY_KIND_CONSTANT) };
#define TALLY_KIND_PLACE(constant, ...) TALLY_PLACE_OF_##constant,
enum { TALLY_KINDS(TALLY_KIND_PLACE) KINDS }; /* apart, so that no switch needs a case for it */

/* Names such as TALLY_FIELD_gauge_max. A kind's first is its number, as TALLY_FIELD_gauge_number.
 */
#define TALLY_FIELD_CONSTANT(kind, member, ...) TALLY_FIELD_##kind##_##member,
#define TALLY_FIELD_CONSTANTS(constant, word, ...)                                                 \
  TALLY_FIELD_##word##_number, TALLY_FIELDS_##word(TALLY_FIELD_CONSTANT, TALLY_NOTHING)
enum tally_field {
  TALLY_KINDS(TALLY_FIELD_CONSTANTS) TALLY_SHARED_FIELDS(TALLY_FIELD_CONSTANT) TALLY_FIELDS
};

/* "count", "hist", … */
const char *tally_kind_name(enum kind kind);

/* The kind of record that a probe with this op feeds, or one of these two. */
enum { TALLY_NO_KIND = KINDS, TALLY_UNKNOWN_OP };
int tally_op_kind(enum tally_op op);

/* What the defaults of a record's fields depend on. */
struct tally_defaults {
  int64_t runs; /* of the dump */
  int64_t max;  /* of a gauge */
  int64_t sum;  /* of an event, as `run_sums` counts it */
  bool located;
};

int64_t tally_default(enum tally_absence absent, const struct tally_defaults *defaults);

#endif
