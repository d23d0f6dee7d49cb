#include "common/records.h"

#include "common/buckets.h"

const char *tally_kind_name(enum kind kind) {
#define WORD(constant, word, ...) #word,
  static const char *const words[] = {TALLY_KINDS(WORD)};
  return words[kind];
}

int tally_op_kind(enum tally_op op) {
  switch (op) {
  case TALLY_OP_COUNT:
  case TALLY_OP_SUM:
  case TALLY_OP_STATIC:
    return KIND_COUNT;
  case TALLY_OP_HIST:
  case TALLY_OP_PULSE:
    return KIND_HIST;
  case TALLY_OP_GAUGE:
  case TALLY_OP_CAPACITY:
    return KIND_GAUGE;
  case TALLY_OP_EVENT_INT:
  case TALLY_OP_EVENT_UINT:
  case TALLY_OP_EVENT_DOUBLE:
    return KIND_EVENT;
  case TALLY_OP_BEGIN:
  case TALLY_OP_END:
  case TALLY_OP_TIMER:
    return KIND_TIMER;
  case TALLY_OP_TICK:
  case TALLY_OP_CONTEXT_TEXT:
  case TALLY_OP_CONTEXT_INT:
  case TALLY_OP_SWITCH:
  case TALLY_OP_ON:
  case TALLY_OP_OFF:
    return TALLY_NO_KIND;
  }
  return TALLY_UNKNOWN_OP;
}

int64_t tally_default(enum tally_absence absent, const struct tally_defaults *defaults) {
  if (absent == TALLY_ABSENT_DEFAULT_SPLIT)
    return TALLY_DEFAULT_SPLIT;
  if (absent == TALLY_ABSENT_LOCATED)
    return defaults->located;
  if (absent == TALLY_ABSENT_ONE_RUNS_SUM)
    return defaults->runs <= 1 ? defaults->sum : 0;
  return absent == TALLY_ABSENT_ONE_RUNS_MAX && defaults->runs == 1 ? defaults->max : 0;
}
