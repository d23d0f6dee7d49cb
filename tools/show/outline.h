/* Chooses and orders the rows of one section of the report, which may form a tree. Items compete
 * only within a list, which is the answer to one question, and the lists get rows by one quota. */
#ifndef TALLY_SHOW_OUTLINE_H
#define TALLY_SHOW_OUTLINE_H

#include "show/questions.h"
#include "show/report.h"

enum { OUTLINE_TOP = 0, MAX_QUOTA = 48 };

/* Besides the list of each question, there are these for what no rule asked for. */
enum { NO_LIST, FIRST_LIST, OTHER_LISTS = 32 };

/* When an item that is shown, or has something shown beneath it, has a row itself. The children of
 * one without a row take its place. */
enum own_row {
  ROW_ALWAYS,
  ROW_NEVER,    /* it would repeat its only part, or as a ratio its parent */
  ROW_IF_WHOLE, /* it only groups others */
  ROW_IF_FORK,  /* the same, but it also has one if several of its children are shown */
};

struct item {
  const void *source; /* the record or name node that the row shows */
  int64_t value;      /* what a row for the hidden rest adds up */
  double weight;      /* how large it is, its parts included; not negative */
  double own;         /* what --top ranks it by; negative if it only groups others */
  uint64_t questions; /* those that it answers */
  uint32_t parent;    /* what outline_add returned for it, or OUTLINE_TOP */
  uint8_t list;       /* NO_LIST, or one of the OTHER_LISTS */
  uint8_t row;        /* enum own_row */
  uint8_t type;       /* for the section's own use */
  bool wanted;        /* deserves a row, given room. Its ancestors then do too */
  bool is_ratio;      /* follows a `:`, so it is compared with its parent but is no part of it */

  /* The least quota under which it, or something beneath it, is shown. */
  uint8_t rank;

  /* The rest is private. */
  uint8_t first, second, last; /* of the ranks of its children */
  bool eligible;
  uint32_t size;
};

/* How much is shown. */
struct cut {
  unsigned quota; /* up to MAX_QUOTA; a list gets 1 to 4 rows for each. 0 for everything */
  bool no_rests;  /* leave out the rows that add up what is hidden */
};

/* Set the first two members, and leave the rest 0. */
struct outline {
  bool mixed_units; /* the top items may be in different units, and so not comparable */
  bool is_nested;   /* its largest rows only lead to the answer, so it gets more */
  struct item *items;
  size_t count, capacity;
  size_t wanted_rows, whole_rows;
  size_t rows[MAX_QUOTA + 1], rests[MAX_QUOTA + 1]; /* by quota */
  bool exceeds_top;
};

/* Descendants must be added directly after their ancestor. Returns the item's number. */
uint32_t outline_add(struct outline *outline, struct item item);
/* Call it once, after the last item. */
void outline_rank(struct outline *outline, const struct report_options *options);
/* About how many rows a walk would have. */
size_t outline_rows(const struct outline *outline, struct cut cut);

/* The hidden children of one item. */
struct outline_rest {
  const struct item *parent; /* NULL at the top */
  size_t count;
  int128 sum; /* of their values; meaningless if `is_ratio` */
  bool is_ratio;
  bool has_trees; /* some are more than one row at the top */
};

/* `depth` is the number of rows that a row is beneath. */
struct outline_visitor {
  void (*row)(void *state, const struct item *item, size_t depth);
  void (*rest)(void *state, const struct outline_rest *rest, size_t depth);
};

/* Visits the rows to show, in order. Returns how many were left out. */
size_t outline_walk(const struct outline *outline, struct cut cut, enum report_sort sort,
                    const struct outline_visitor *visitor, void *state);

#endif
