/* Chooses and orders the rows of one section of the report, which may form a tree. */
#ifndef TALLY_SHOW_OUTLINE_H
#define TALLY_SHOW_OUTLINE_H

#include "show/report.h"

enum { OUTLINE_TOP = 0 };

struct item {
  const void *source; /* the record or name node that the row shows */
  int64_t value;      /* what a row for the hidden rest adds up */
  double weight;      /* how large it is, its parts included; not negative */
  double own;         /* what --top ranks it by; negative if it only groups others */
  uint32_t parent;    /* what outline_add returned for it, or OUTLINE_TOP */
  uint8_t type;       /* for the section's own use */
  bool wanted;        /* deserves a row, given room. Its ancestors then do too */
  bool is_ratio;      /* follows a `:`, so it is compared with its parent but is no part of it */
  bool repeats_child; /* has one child and nothing else, so needs no row where room is short */

  /* The rest is private. */
  bool eligible, shown, has_shown_child;
  uint32_t size;
  double share, score, largest_part;
};

/* Set the two flags, and leave the rest 0. */
struct outline {
  bool by_value;    /* the order when no other is asked for */
  bool mixed_units; /* the top items may be in different units, and so not comparable */
  struct item *items;
  size_t count, capacity;
};

/* Descendants must be added directly after their ancestor. Returns the item's number. */
uint32_t outline_add(struct outline *outline, struct item item);

/* The hidden children of one item. */
struct outline_rest {
  const struct item *parent; /* NULL at the top */
  size_t count;
  int128 sum; /* of their values; meaningless if `is_ratio` */
  bool is_ratio;
};

struct outline_visitor {
  void *state;
  void (*row)(void *state, const struct item *item);
  void (*rest)(void *state, const struct outline_rest *rest);
};

/* Visits the rows to show, in order, and frees the outline. Unless the options say how many, those
 * are about `budget`. Returns how many were left out. */
size_t outline_walk(struct outline *outline, const struct report_options *options, size_t budget,
                    const struct outline_visitor *visitor);

#endif
