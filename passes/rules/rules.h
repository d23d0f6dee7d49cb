/* Rule text as a tree. Knows no LLVM; the pass and the compiler wrapper both read rules through it.
 * A set that parses is also well formed: every action suits its point, value and keys. */
#ifndef TALLY_RULES_RULES_H
#define TALLY_RULES_RULES_H

#include "common/pattern.h"
#include "rules/vocabulary.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  TALLY_MAX_RULES_TEXT = 64 << 20, /* bytes */
  TALLY_MAX_RULES = 1000000,
  TALLY_MAX_RULE_WORDS = 4096,
  TALLY_MAX_BREAKDOWNS = 16, /* in one rule */
  TALLY_MAX_EXPR_HEIGHT = 256,
};

/* This term is a TALLY_EXPR_NAME, as only a site can tell whether a parameter is meant. */
#define TALLY_ELAPSED "elapsed"

enum tally_expr_kind {
  /* No operand. */
  TALLY_EXPR_CONSTANT, /* `number` */
  TALLY_EXPR_REAL,     /* `real` */
  TALLY_EXPR_STRING,   /* `name` */
  TALLY_EXPR_ARGUMENT, /* argN, with N in `number` */
  TALLY_EXPR_NAME,     /* `name` */
  TALLY_EXPR_RET,
  TALLY_EXPR_TRIPS,
  TALLY_EXPR_DELTA,
  /* `left` alone. */
  TALLY_EXPR_UNSIGNED,
  TALLY_EXPR_INT,
  TALLY_EXPR_BEFORE,
  TALLY_EXPR_NOW,
  TALLY_EXPR_NEGATE,
  TALLY_EXPR_NOT,
  TALLY_EXPR_COMPLEMENT,
  TALLY_EXPR_DEREFERENCE,
  TALLY_EXPR_FIELD, /* `name`; `number` is 1 for `->` and 0 for `.` */
  TALLY_EXPR_STR,   /* and a length in `right`, if one is given */
  /* `left` and `right`. */
  TALLY_EXPR_INDEX,
  TALLY_EXPR_MIN,
  TALLY_EXPR_MAX,
  TALLY_EXPR_ADD,
  TALLY_EXPR_SUBTRACT,
  TALLY_EXPR_MULTIPLY,
  TALLY_EXPR_DIVIDE,
  TALLY_EXPR_REMAINDER,
  TALLY_EXPR_SHIFT_LEFT,
  TALLY_EXPR_SHIFT_RIGHT,
  TALLY_EXPR_BIT_AND,
  TALLY_EXPR_BIT_OR,
  TALLY_EXPR_BIT_XOR,
  TALLY_EXPR_EQUAL, /* the first comparison */
  TALLY_EXPR_NOT_EQUAL,
  TALLY_EXPR_LESS,
  TALLY_EXPR_LESS_EQUAL,
  TALLY_EXPR_GREATER,
  TALLY_EXPR_GREATER_EQUAL, /* the last comparison */
  TALLY_EXPR_AND,
  TALLY_EXPR_OR,
  TALLY_EXPR_CHOICE,      /* `left ? right`, where `right` is the next kind */
  TALLY_EXPR_ALTERNATIVES /* `left : right` */
};

/* The tree's height is limited, so it is safe to walk by recursion. */
struct tally_expr {
  enum tally_expr_kind kind;
  uint32_t column, length; /* where it is written in the rule's line */
  int64_t number;
  double real;
  char *name;
  struct tally_expr *left, *right;
};

struct tally_value {
  struct tally_expr *tree; /* NULL if the rule has none */
  char *text;              /* as written, without spaces but for those in strings */
};

struct tally_breakdown {
  enum tally_by by;
  struct tally_value value; /* `text` is set for every key: "site", "arg0&7" */
};

/* Inclusive. Both are 0 where no line is asked for. */
struct tally_lines {
  uint32_t first, last;
};

struct tally_position {
  uint32_t line, column; /* from 1 */
};

struct tally_rule {
  struct tally_position position;
  char *text; /* the rule as written, without its comment */
  char *name; /* NULL without `NAME =` */
  enum tally_action action;
  struct tally_value value;
  char *switched; /* the pattern of records that `on` or `off` is given; else NULL */
  enum tally_point point;
  bool bare;                       /* the point had no prefix */
  struct tally_pattern *pattern;   /* the point's; for `line:`, its FILE */
  struct tally_lines point_lines;  /* the LINE of `line:`, which may be N, A-B or * */
  struct tally_pattern *in, *file; /* NULL if absent */
  struct tally_lines lines;
  struct tally_value condition;
  struct tally_breakdown *breakdowns; /* one for each `by` */
  size_t breakdown_count;
  bool late;        /* always set for `op:` */
  bool standby;     /* its probes start switched off */
  int64_t capacity; /* 0 if absent */
  uint32_t buckets; /* 0 if absent */
  int32_t fidelity;
  bool names_one_place; /* one function or one line, with no wildcard */
  /* What the value, condition and keys mention. */
  bool uses_ret, uses_trips, uses_before;
  bool uses_elapsed; /* a time, except at a site that has a parameter of that name */
  bool uses_name;    /* of a variable or a constant */
  bool uses_types;   /* fields, text and whatever else depends on the source's types */
};

enum tally_update_setting {
  TALLY_SET_NO_UPDATE,
  TALLY_SET_ATOMIC,
  TALLY_SET_SHARDED,
  TALLY_SET_AUTO,
};

struct tally_settings {
  enum tally_update_setting update;
  bool optimize; /* `set optimize=off` clears it: every marker is then updated where it stands */
  uint32_t buckets;
  int32_t fidelity; /* INT32_MIN by default */
  char *stats;      /* NULL by default */
  bool optimize_given;
  bool bare; /* `set runtime=bare` */
  uint32_t timer_paths;
};

struct tally_rules {
  struct tally_rule *rules;
  size_t count;
  struct tally_settings settings;
};

struct tally_rules_error {
  struct tally_position position;
  char cause[256];
};

/* Returns NULL and fills `error` if the text is malformed or past a limit. */
struct tally_rules *tally_rules_parse(const char *text, size_t length,
                                      struct tally_rules_error *error);
void tally_rules_free(struct tally_rules *rules);

/* Whether `set fidelity` keeps the rule. */
static inline bool tally_rule_is_active(const struct tally_rules *rules,
                                        const struct tally_rule *rule) {
  return rule->action == TALLY_ACTION_EXCLUDE || rule->fidelity >= rules->settings.fidelity;
}

#endif
