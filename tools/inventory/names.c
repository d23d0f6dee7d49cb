#include "inventory/names.h"

#include "support/memory.h"

#include <string.h>

uint32_t role_after(enum tally_point point) {
  switch (tally_points[point].naming) {
  case TALLY_NAMED_BY_FUNCTION:
  case TALLY_NAMED_BY_ORDINAL:
    return TALLY_ROLE_FUNCTION;
  case TALLY_NAMED_BY_LINE:
    return TALLY_ROLE_FILE;
  case TALLY_NAMED_BY_SUBJECT:
  case TALLY_NAMED_BY_MARK:
    break;
  }
  return 1U << point;
}

bool name_cursor_next(struct name_cursor *cursor) {
  for (; cursor->inventories_left > 0; cursor->inventories_left--, cursor->inventory++) {
    while (++cursor->index < cursor->inventory->header->name_count)
      if (cursor->inventory->names[cursor->index].roles & cursor->role)
        return true;
    cursor->index = 0;
  }
  return false;
}

bool name_cursor_matches(struct name_cursor names, const struct tally_pattern *pattern) {
  while (name_cursor_next(&names)) {
    struct tally_spellings name = inventory_spellings(names.inventory, names.index);
    if (names.role == TALLY_ROLE_FILE ? tally_pattern_matches_file(pattern, name.listed[0])
                                      : tally_spellings_match(&name, pattern))
      return true;
  }
  return false;
}

char *name_spelling(const struct inventory *inventory, uint32_t index,
                    struct tally_cxx_style style) {
  const struct tally_inventory_name *name = inventory_name(inventory, index);
  const char *full = inventory_text(inventory, name->full);
  if (!name->choices)
    return memory_copy_text(full);
  size_t length = strlen(full);
  return tally_cxx_spelling(
      &(struct tally_cxx_name){.text = full,
                               .length = length,
                               .parameters =
                                   strnlen(inventory_text(inventory, name->brief), length)},
      &style);
}

char *name_cursor_typed(const struct name_cursor *cursor) {
  if (cursor->role != TALLY_ROLE_FILE)
    return name_spelling(cursor->inventory, cursor->index, (struct tally_cxx_style){0});
  const struct tally_inventory_name *name = &cursor->inventory->names[cursor->index];
  return memory_copy_text(basename(inventory_text(cursor->inventory, name->full)));
}
