#include "rules/site_name.h"

#include "rules/memory.h"

char *tally_site_name(enum tally_point point, const char *component, uint32_t ordinal,
                      const char *outcome) {
  const char *prefix = tally_points[point].name;
  switch (tally_points[point].naming) {
  case TALLY_NAMED_BY_FUNCTION:
  case TALLY_NAMED_BY_SUBJECT:
    return tally_rules_format("%s/%s", prefix, component);
  case TALLY_NAMED_BY_ORDINAL:
    return tally_rules_format("%s/%s/%u%s%s", prefix, component, ordinal, *outcome ? "/" : "",
                              outcome);
  case TALLY_NAMED_BY_LINE:
    return tally_rules_format("%s/%s", prefix, outcome);
  case TALLY_NAMED_BY_MARK:
    break;
  }
  return tally_rules_format("%s", component);
}
