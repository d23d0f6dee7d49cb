#include "compile/debug_info.h"

#include "rules/needs.h"
#include "support/memory.h"

#include <string.h>

static bool uses_source_types(const struct tally_rules *rules) {
  for (size_t i = 0; i < rules->count; i++)
    if (rules->rules[i].uses_name || rules->rules[i].uses_types)
      return true;
  return false;
}

/* The flags go past the driver, whose -g would also reach the assembler and the linker. */
void debug_info_add_flags(struct words *command, const struct tally_rules *rules,
                          const char *asked) {
  enum tally_debug_need need = tally_rules_debug_need(rules);
  const char *kept = asked ? asked : "none";
  bool has_variables = asked && !starts_with(asked, "line-");
  bool reads_types = uses_source_types(rules);
  if (need == TALLY_NEEDS_LINES || strcmp(kept, "unused-types") == 0 ||
      (has_variables && !reads_types))
    return;
  /* Less than `standalone` leaves out std::string, and any class whose constructor is elsewhere. */
  WORDS_ADD(command, "-Xclang",
            need == TALLY_NEEDS_ALL_TYPES ? "-debug-info-kind=unused-types"
                                          : "-debug-info-kind=standalone");
  if (has_variables)
    kept = need == TALLY_NEEDS_ALL_TYPES ? "used-types" : "all";
  WORDS_ADD(command, "-Xclang", "-mllvm", "-Xclang",
            memory_format("-tally-keep-debug-info=%s", kept));
  if (!reads_types)
    WORDS_ADD(command, "-Xclang", "-mllvm", "-Xclang", "-tally-debug-signs=false");
}
