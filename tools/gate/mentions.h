/* Finds the places in a record's name that name a piece of the program. */
#ifndef TALLY_GATE_MENTIONS_H
#define TALLY_GATE_MENTIONS_H

#include "profile/record.h"
#include "rules/vocabulary.h"

/* What name_point gives for a name that the user chose. */
enum { OWN_NAME = TALLY_POINT_KINDS };

/* The enum tally_point that a record is named after. */
int name_point(const struct record *record);

/* A function, the callee or type of a point, or a name that the user chose. */
struct mention {
  size_t start, end; /* in the record's name */
  bool is_own_name;
  bool is_subject; /* the record's location is not its own, unless the record is local */
  bool is_key;     /* it is in the dump only if it was hit */
  bool is_owner;   /* the record's file and fingerprint are its own */
  /* For a numbered site in the function, the number follows `end` and a slash. */
  uint32_t number; /* 0 if there is none */
  size_t number_end;
  uint64_t series; /* the same for the sites of a function that are numbered together */
};

/* Starts as {0}. */
struct mentions {
  struct mention *items;
  size_t count, capacity;
};

/* Replaces the list with those of the record, from left to right. */
void mentions_find(struct mentions *mentions, const struct record *record);

#endif
