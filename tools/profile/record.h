/* A record in memory, and how two of them merge. Its fields come from common/records.h. */
#ifndef TALLY_PROFILE_RECORD_H
#define TALLY_PROFILE_RECORD_H

#include "common/records.h"
#include "support/failure.h"
#include "support/number.h"

#include <stddef.h>

/* "count", "hist", … */
static inline const char *kind_name(enum kind kind) { return tally_kind_name(kind); }

/* A sum over runs, with its spread. */
struct total {
  int64_t value;
  int64_t loose;   /* the part of `value` that belongs to no known run */
  uint128 squares; /* of each run's share of the rest */
};

struct bucket {
  int64_t low, count;
};

/* Unique within its profile, so equal contexts are equal pointers. */
struct context {
  const struct context *parent; /* NULL if outermost */
  const char *key, *value;
  uint32_t depth; /* 0 if outermost */
  uint32_t index; /* in profile->contexts */
};

/* The members that hold a field of each type. */
#define MEMBER_INTEGER(name) int64_t name;
#define MEMBER_COUNT(name) int64_t name;
#define MEMBER_TOTAL(name) struct total name;
#define MEMBER_WIDE(name) int128 name;
#define MEMBER_REAL(name) double name;
#define MEMBER_FLAG(name) bool name;
#define MEMBER_TEXT(name) const char *name; /* from field_text; NULL if none */
#define MEMBER_SPLIT(name) int64_t name;
#define MEMBER_ID(name) int64_t name;                    /* used only while a line is parsed */
#define MEMBER_CONTEXT(name) const struct context *name; /* NULL if none */
#define MEMBER_BUCKETS(name)                                                                       \
  struct bucket *name; /* those that are not empty, ascending */                                   \
  uint32_t bucket_count;
#define MEMBER_PARENT(name)                                                                        \
  struct record *name; /* NULL for a root */                                                       \
  uint32_t depth;      /* 0 for a root */
#define MEMBER(kind, member, key, type, ...) MEMBER_##type(member)

/* Defines struct hist, struct gauge, struct timer and struct event, with a member for each field.
 */
#define DETAILS_STRUCT(constant, word, ...)                                                        \
  struct word {                                                                                    \
    TALLY_FIELDS_##word(MEMBER, TALLY_NOTHING)                                                     \
  };
TALLY_KINDS(DETAILS_STRUCT)

#define DETAILS_POINTER(constant, word, ...) struct word *word;
#define DETAILS_VALUE(constant, word, ...) struct word word;
union any_details {
  TALLY_KINDS(DETAILS_VALUE)
};

struct record {
  /* A counter's value, a histogram's or event's count, a timer's calls, or a gauge's level. Read
   * the last through gauge_level. */
  struct total number;
  const char *name;
  const char *file; /* NULL if unknown; equal paths in a profile are equal pointers */
  union {           /* the fields of its kind: record->hist, record->gauge, … */
    void *details;
    TALLY_KINDS(DETAILS_POINTER)
  };
  TALLY_SHARED_FIELDS(MEMBER)   /* read the two counts of sites through record_sites */
  uint8_t kind;                 /* enum kind */
  bool local;                   /* `file` is part of its identity */
  bool has_integers, has_reals; /* among an event's values */
  bool filled;                  /* another record has been added to it, so its extremes are set */
  uint32_t name_length;
  uint32_t line;  /* 0 if unknown */
  uint32_t index; /* in profile->records */
};

/* Sorted records lie scattered in memory, each with its name after it. A loop over very many calls
 * this for each `i`, so that it does not wait for them one by one. */
static inline void records_prefetch(struct record *const *records, size_t i, size_t count) {
  enum { AHEAD = 12, CACHE_LINE = 64 };
  for (size_t at = 0; i + AHEAD < count && at < sizeof(struct record) + CACHE_LINE;
       at += CACHE_LINE)
    __builtin_prefetch((const char *)records[i + AHEAD] + at);
}

/* A row of the table in common/records.h, and where a record keeps that field. */
struct record_field {
  const char *key;
  const char *loose_key, *squares_key; /* of a total */
  enum tally_field id;
  enum tally_field_type type;
  enum tally_merge merge;
  enum tally_absence absent;
  bool in_details; /* `offset` is into `details`, and not into the record itself */
  size_t offset;
};

/* For each kind: its number, its own fields, the shared ones, and a row with a NULL key. */
extern const struct record_field *const record_fields[KINDS];

/* The least that the number of a record of this kind may be. */
int64_t kind_least_number(enum kind kind);

/* The address of the member that holds the field. */
static inline void *field_place(const struct record *record, const struct record_field *field) {
  return (char *)(field->in_details ? record->details : record) + field->offset;
}

/* For a field that holds an integer, a flag or a total. */
int128 field_get(const struct record *record, const struct record_field *field);
void field_set(struct record *record, const struct record_field *field, int128 value);

/* The one lasting copy of a text that a field may hold, so that equal texts are equal pointers. */
const char *field_text(const char *text);

/* Its name and any enumerator, as reports show them. The caller frees it. */
char *record_title(const struct record *record);

/* False for a field such as the least of no samples. */
bool field_has_value(const struct record *record, const struct record_field *field);

/* What a total is when a dump of so many runs says nothing of its spread. */
struct total total_of(int64_t value, int64_t runs);

/* An event's `sum` is too wide to carry a spread, and may be real. So `run_sums` adds up the same
 * values as a total, in these units. */
static inline double event_unit(const struct record *event) { return event->has_reals ? 1e-6 : 1; }
/* The event's sum in those units, or 0 if it is too large to be added up over many runs. */
int64_t event_sum_in_units(const struct record *event);

/* What a dump of so many runs means by leaving out a total's spread, or another field. */
static inline int64_t default_loose(const struct total *total, int64_t runs) {
  return runs == 0 ? total->value : 0;
}
static inline uint128 default_squares(const struct total *total, int64_t runs) {
  uint128 rest = (uint128)((int128)total->value - total->loose);
  return runs == 1 ? rest * rest : 0;
}
static inline struct tally_defaults record_defaults(const struct record *record, int64_t runs) {
  return (struct tally_defaults){runs, record->kind == KIND_GAUGE ? record->gauge->max : 0,
                                 record->kind == KIND_EVENT ? event_sum_in_units(record) : 0,
                                 record->file != NULL};
}

/* Sums stop at the limits of 64 bits and set `*overflow`; once it is set, a limit is never left. */
int64_t add_saturating(int64_t a, int64_t b, bool *overflow);
void total_add(struct total *into, const struct total *from, bool *overflow);

/* Adds all but the identity and the location. Fails, changing nothing, for histograms whose
 * splits do not divide each other; for other kinds `failure` may be NULL. */
bool record_add(struct record *into, const struct record *from, struct failure *failure);

/* Counts one occurrence of an event; profile_settle then gives the count its spread. */
void record_add_event(struct record *event, struct number value);

/* The totals that carry a spread. Returns how many. */
enum { RECORD_MAX_TOTALS = TALLY_FIELDS };
size_t record_totals(struct record *record, struct total *totals[RECORD_MAX_TOTALS]);

/* Are its extremes only bounds? */
bool record_has_bounds(const struct record *record);

/* How many places in the source feed it. */
int64_t record_sites(const struct record *record);

/* The caller frees the copy's buckets. */
struct hist hist_copy(const struct hist *hist);

/* Joins buckets to give it a split from tally_merged_split. Returns whether a count overflowed. */
bool hist_coarsen(struct hist *hist, int64_t split);

/* The greatest value of a bucket. */
int64_t bucket_high(const struct hist *hist, const struct bucket *bucket);

#endif
