#include "compile/debug_info.h"

#include "rules/needs.h"
#include "support/memory.h"
#include "support/text.h"

#include <string.h>

/* The flags go past the driver, whose -g would also reach the assembler and the linker. */
void debug_info_add_flags(struct words *command, const struct tally_rules *rules, const char *asked,
                          bool for_inventory) {
  /* Less than `standalone` leaves out std::string, and any class whose constructor is elsewhere. */
  static const char *const kinds[] = {[TALLY_NEEDS_LINES] = "constructor",
                                      [TALLY_NEEDS_VARIABLES] = "standalone",
                                      [TALLY_NEEDS_ALL_TYPES] = "unused-types"};
  enum tally_debug_need need = tally_rules_debug_need(rules);
  const char *kept = asked ? asked : "none";
  bool has_variables = asked && !starts_with(asked, "line-");
  bool reads_types = tally_rules_use_source_types(rules);
  if ((need == TALLY_NEEDS_LINES && !for_inventory) || strcmp(kept, "unused-types") == 0 ||
      (has_variables && !reads_types))
    return;
  WORDS_ADD(command, "-Xclang", memory_format("-debug-info-kind=%s", kinds[need]));
  if (has_variables)
    kept = need == TALLY_NEEDS_ALL_TYPES ? "used-types" : "all";
  WORDS_ADD(command, "-Xclang", "-mllvm", "-Xclang",
            memory_format("-tally-keep-debug-info=%s", kept));
  if (!reads_types)
    WORDS_ADD(command, "-Xclang", "-mllvm", "-Xclang", "-tally-debug-signs=false");
}
