#include "inventory/names.h"

#include "support/memory.h"
#include "support/text.h"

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

char *name_cursor_typed(const struct name_cursor *cursor) {
  const struct tally_inventory_name *name = &cursor->inventory->names[cursor->index];
  const char *text = inventory_text(cursor->inventory, name->brief);
  if (cursor->role == TALLY_ROLE_FILE)
    return memory_copy_text(basename(text));
  static const char anonymous[] = "(anonymous namespace)::";
  char *typed = memory_copy_text(text), *end = typed;
  for (size_t depth = 0; *text; text++) {
    while (starts_with(text, anonymous))
      text += strlen(anonymous);
    /* The brackets of an operator's name enclose nothing. */
    if (depth == 0 && starts_with(text, "operator") && strchr("<>-", text[strlen("operator")])) {
      memmove(end, text, strlen(text) + 1);
      return typed;
    }
    depth += *text == '<';
    if (depth == 0)
      *end++ = *text;
    depth -= *text == '>' && depth > 0;
  }
  *end = '\0';
  return typed;
}
