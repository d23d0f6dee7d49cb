/* Besides crashes, this looks for an error without a place, and for a rule whose own text does not
 * parse: that text is what dumps name it by. */
#include "rules/rules.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct tally_rules_error error = {0};
  struct tally_rules *rules = tally_rules_parse((const char *)data, size, &error);
  if (!rules && (error.position.line == 0 || error.position.column > size + 1 || !*error.cause))
    abort();
  for (size_t i = 0; rules && i < rules->count; i++) {
    const char *text = rules->rules[i].text;
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
      continue;
    struct tally_rules *again = tally_rules_parse(text, strlen(text), &error);
    if (!again || again->count != 1 || again->rules[0].action != rules->rules[i].action)
      abort();
    tally_rules_free(again);
  }
  tally_rules_free(rules);
  return 0;
}
