/* A profile is what a dump says, in memory. Nothing in this folder prints or exits. */
#ifndef TALLY_PROFILE_PROFILE_H
#define TALLY_PROFILE_PROFILE_H

#include "profile/record.h"
#include "profile/remarks.h"
#include "profile/standby.h"
#include "support/memory.h"

struct tally_pattern;

/* Readers refuse timers and contexts that nest deeper, so code may recurse over them. */
enum { PROFILE_MAX_DEPTH = 4096 };

/* Starts as {0}, owns all that it points to, and may be moved by assignment. */
struct profile {
  int64_t runs;
  int64_t elapsed_ns, cpu_ns, atomic_updates;
  int64_t start_ns, stop_ns; /* 0 if unknown */
  int64_t parent_stop_ns;    /* read it with profile_parent_stop_ns */
  bool window;
  struct remarks rules, notes; /* a note that was made 0 times is as good as absent */
  struct standbys standbys;

  /* A timer comes after its parent, and so does a context. */
  struct record **records;
  size_t record_count;
  struct context **contexts;
  size_t context_count;

  /* The rest is private. */
  size_t record_capacity, context_capacity;
  bool sorted, has_histograms;
  const char *last_file;
  struct record_index *index;
  struct text_entry *texts;
  struct context_entry *context_table;
  struct pool pool;
};

/* What tells one record from another. */
struct record_key {
  enum kind kind;
  const char *name;
  const char *local_file;        /* of a file-local function, else NULL */
  struct record *parent;         /* of a timer, in the same profile */
  const struct context *context; /* of an event, in the same profile */
};

/* Leaves it as {0}. */
void profile_free(struct profile *profile);

/* Building. Each copies the text that it is given. */

/* Finds the record, or adds an empty one. */
struct record *profile_record(struct profile *profile, const struct record_key *key);
/* NULL if there is none. */
struct record *profile_find(struct profile *profile, const struct record_key *key);
struct record_key record_key(const struct record *record);
/* Gives a record a location, unless it has a lesser one. `file` may be NULL. */
void profile_locate(struct profile *profile, struct record *record, const char *file,
                    uint32_t line);
const struct context *profile_context(struct profile *profile, const struct context *parent,
                                      const char *key, const char *value);
void profile_add_rule(struct profile *profile, const char *text, bool matched);
void profile_add_note(struct profile *profile, const char *key, int64_t times);
/* How often the note was made. */
int64_t profile_note(const struct profile *profile, const char *key);

/* When the last process that was not forked ended; 0 if there is none. */
int64_t profile_parent_stop_ns(const struct profile *profile);
/* The wall time that the numbers cover. Unlike `elapsed_ns`, it includes the time by which a child,
 * such as a daemon, outlived its parent. 0 if it is unknown. */
int64_t profile_wall_ns(const struct profile *profile);

/* Whether the record is on standby and has no number, as it was never on. */
bool record_was_off(const struct profile *profile, const struct record *record);

/* Order (order.c). */

/* Sorts records by name, kind, file and context, but for timers, which come last, each followed by
 * its descendants. Also sorts contexts (likewise), rules, notes and standbys. */
void profile_sort(struct profile *profile);
/* In a sorted profile; record_count if there are no timers. */
size_t profile_first_timer(const struct profile *profile);

/* Algebra (algebra.c, subtract.c). After a failure the first argument is only fit to be freed. */

/* Merging into {0} makes a copy. Fails for histograms with different buckets. */
bool profile_merge(struct profile *into, const struct profile *from, struct failure *failure);
/* Merges the runs, times, rules and notes alone. */
void profile_merge_meta(struct profile *into, const struct profile *from);
/* As profile_merge, but frees `from`, whose records just move over if `into` has none. */
bool profile_absorb(struct profile *into, struct profile *from, struct failure *failure);

/* Leaves in `later` what happened since `earlier`, a snapshot of the same processes, so that the
 * two merge to the old `later` (but for spread and notes). Extremes that cannot be known become
 * bounds. Fails if `earlier` cannot have come first. */
bool profile_subtract(struct profile *later, const struct profile *earlier,
                      struct failure *failure);

/* Resets every spread to the default for profile->runs, after values were set by hand. */
void profile_settle(struct profile *profile);
/* Declares the profile to be all the processes of exactly one run, which then owns every count. */
void profile_seal(struct profile *profile);

/* Copies into the empty `into` all but the records, and those of the kinds whose bit is set. */
void profile_copy(struct profile *into, const struct profile *from, unsigned kinds);

#endif
