/* The points, actions and keys of rules. Each list makes both an enum and the table that the enum
 * indexes, so no value can lack its row. The columns are the members of the struct above it. */
#ifndef TALLY_RULES_VOCABULARY_H
#define TALLY_RULES_VOCABULARY_H

#include "tally_abi.h"

#include <stdbool.h>
#include <stdint.h>

/* What a point's pattern is matched against, and how the records of its sites are named. */
enum tally_naming {
  TALLY_NAMED_BY_FUNCTION, /* the function: entry/f */
  TALLY_NAMED_BY_ORDINAL,  /* the function: loop/f/2 */
  TALLY_NAMED_BY_SUBJECT,  /* a callee, type or opcode: call/malloc */
  TALLY_NAMED_BY_LINE,     /* the file: line/(a.c)/7 */
  TALLY_NAMED_BY_MARK,     /* the mark's name, which is also the record's */
};

enum tally_point_trait {
  TALLY_HAS_RET = 1,
  TALLY_TAKES_TIMER = 2,
  TALLY_TAKES_CONTEXT = 4,
  TALLY_HAS_ELAPSED = 8,
  TALLY_INVOCATION = TALLY_HAS_RET | TALLY_TAKES_TIMER | TALLY_TAKES_CONTEXT | TALLY_HAS_ELAPSED,
};

struct tally_point_info {
  const char *name; /* the prefix, without its colon */
  enum tally_naming naming;
  unsigned traits;
};

#define TALLY_POINTS(ROW)                                                                          \
  ROW(ENTRY, "entry", TALLY_NAMED_BY_FUNCTION, TALLY_INVOCATION)                                   \
  ROW(EXIT, "exit", TALLY_NAMED_BY_FUNCTION, TALLY_HAS_RET | TALLY_HAS_ELAPSED)                    \
  ROW(CALL, "call", TALLY_NAMED_BY_SUBJECT, TALLY_INVOCATION)                                      \
  ROW(ICALL, "icall", TALLY_NAMED_BY_ORDINAL, TALLY_INVOCATION)                                    \
  ROW(LOOP, "loop", TALLY_NAMED_BY_ORDINAL, TALLY_TAKES_TIMER | TALLY_HAS_ELAPSED)                 \
  ROW(BRANCH, "branch", TALLY_NAMED_BY_ORDINAL, 0)                                                 \
  ROW(SWITCH, "switch", TALLY_NAMED_BY_ORDINAL, 0)                                                 \
  ROW(BLOCK, "block", TALLY_NAMED_BY_ORDINAL, 0)                                                   \
  ROW(LINE, "line", TALLY_NAMED_BY_LINE, 0)                                                        \
  ROW(OP, "op", TALLY_NAMED_BY_SUBJECT, 0)                                                         \
  ROW(THROW, "throw", TALLY_NAMED_BY_SUBJECT, 0)                                                   \
  ROW(CATCH, "catch", TALLY_NAMED_BY_ORDINAL, 0)                                                   \
  ROW(MARK, "mark", TALLY_NAMED_BY_MARK, 0)

enum tally_value_use { TALLY_NO_VALUE, TALLY_OPTIONAL_VALUE, TALLY_REQUIRED_VALUE };

struct tally_action_info {
  const char *name;
  enum tally_value_use value;
  int64_t default_value;
  enum tally_op op;
  const char *record; /* its kind, for messages; NULL if the rule's NAME is not a record's */
  /* A default name is the prefix, the point's name and, if there is an infix, that and the value.
   * With a NULL prefix, the rule needs a NAME. */
  const char *prefix, *infix;
};

#define TALLY_ACTIONS(ROW)                                                                         \
  ROW(COUNT, "count", TALLY_NO_VALUE, 1, TALLY_OP_COUNT, "a counter", "", NULL)                    \
  ROW(SUM, "sum", TALLY_REQUIRED_VALUE, 0, TALLY_OP_SUM, "a counter", "", ":#")                    \
  ROW(HIST, "hist", TALLY_REQUIRED_VALUE, 0, TALLY_OP_HIST, "a histogram", "", ":")                \
  ROW(GAUGE, "gauge", TALLY_REQUIRED_VALUE, 0, TALLY_OP_GAUGE, "a gauge", NULL, NULL)              \
  ROW(PULSE, "pulse", TALLY_OPTIONAL_VALUE, 1, TALLY_OP_PULSE, "a pulse", NULL, NULL)              \
  ROW(TICK, "tick", TALLY_NO_VALUE, 0, TALLY_OP_TICK, NULL, NULL, NULL)                            \
  ROW(TIME, "time", TALLY_NO_VALUE, 0, TALLY_OP_TIMER, "a timer", "time/", NULL)                   \
  ROW(CONTEXT, "context", TALLY_OPTIONAL_VALUE, 0, TALLY_OP_CONTEXT_TEXT, NULL, "", NULL)          \
  ROW(EVENT, "event", TALLY_OPTIONAL_VALUE, 0, TALLY_OP_EVENT_INT, "an event", "event/", NULL)     \
  ROW(ON, "on", TALLY_NO_VALUE, 0, TALLY_OP_ON, NULL, "", NULL)                                    \
  ROW(OFF, "off", TALLY_NO_VALUE, 0, TALLY_OP_OFF, NULL, "", NULL)                                 \
  ROW(STATIC, "static", TALLY_NO_VALUE, 0, TALLY_OP_STATIC, "a counter", "", NULL)                 \
  ROW(EXCLUDE, "exclude", TALLY_NO_VALUE, 0, TALLY_OP_STATIC, NULL, "", NULL)

struct tally_by_info {
  const char *name;   /* the word after `by`; NULL for an expression */
  enum tally_key key; /* TALLY_KEY_NONE if the compiler knows the row, and not the runtime */
};

#define TALLY_BY_KEYS(ROW)                                                                         \
  ROW(FN, "fn", TALLY_KEY_NONE)                                                                    \
  ROW(SITE, "site", TALLY_KEY_NONE)                                                                \
  ROW(BODY, "body", TALLY_KEY_NONE)                                                                \
  ROW(THREAD, "thread", TALLY_KEY_THREAD)                                                          \
  ROW(CONTEXT, "context", TALLY_KEY_CONTEXT)                                                       \
  ROW(TARGET, "target", TALLY_KEY_TARGET)                                                          \
  ROW(VALUE, NULL, TALLY_KEY_VALUE)

#define TALLY_POINT_ENUMERATOR(id, ...) TALLY_POINT_##id,
#define TALLY_ACTION_ENUMERATOR(id, ...) TALLY_ACTION_##id,
#define TALLY_BY_ENUMERATOR(id, ...) TALLY_BY_##id,
enum tally_point { TALLY_POINTS(TALLY_POINT_ENUMERATOR) TALLY_POINT_KINDS };
enum tally_action { TALLY_ACTIONS(TALLY_ACTION_ENUMERATOR) TALLY_ACTION_KINDS };
enum tally_by { TALLY_BY_KEYS(TALLY_BY_ENUMERATOR) TALLY_BY_KINDS };

extern const struct tally_point_info tally_points[TALLY_POINT_KINDS];
extern const struct tally_action_info tally_actions[TALLY_ACTION_KINDS];
extern const struct tally_by_info tally_by_keys[TALLY_BY_KINDS];

/* How an action behaves follows from its op, so a new action needs nothing but its row. */
static inline bool tally_action_adds_code(enum tally_action action) {
  return tally_actions[action].op != TALLY_OP_STATIC;
}

/* Such a rule records nothing, and has a pattern where others have a value. */
static inline bool tally_action_switches(enum tally_action action) {
  return tally_actions[action].op == TALLY_OP_ON || tally_actions[action].op == TALLY_OP_OFF;
}

static inline bool tally_action_opens_scope(enum tally_action action) {
  enum tally_op op = tally_actions[action].op;
  return op == TALLY_OP_TIMER || op == TALLY_OP_CONTEXT_TEXT;
}

#endif
