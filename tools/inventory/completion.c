#include "inventory/completion.h"

#include "inventory/names.h"
#include "support/hash.h"
#include "support/text.h"

#include <stdlib.h>

#define WORD_ENDS " \t\n;"

struct offer {
  UT_hash_handle hh;
  char *text;
};

struct completions {
  FILE *stream;
  const char *start; /* of the name or word */
  struct offer *offered;
};

/* Takes `text`. */
static void offer(struct completions *all, char *text) {
  struct offer *known = NULL;
  bool fits = starts_with(text, all->start) && text_is_plain(text, ESCAPE_CONTROLS);
  if (fits)
    HASH_FIND_STR(all->offered, text, known);
  if (!fits || known) {
    free(text);
    return;
  }
  known = memory_new(1, sizeof *known);
  known->text = text;
  HASH_ADD_KEYPTR(hh, all->offered, text, strlen(text), known);
  fprintf(all->stream, "%s\n", text + strlen(all->start));
}

/* The start of the word that ends at `end`. */
static const char *word_before(const char *text, const char *end, const char *separators) {
  while (end > text && !strchr(separators, end[-1]))
    end--;
  return end;
}

/* Offers the words of the language, and returns the role of the names that may stand there too. */
static uint32_t offer_words(struct completions *all, const char *typed) {
  const char *word = word_before(typed, typed + strlen(typed), WORD_ENDS), *gap = word;
  while (gap > typed && strchr(" \t", gap[-1]))
    gap--;
  const char *previous = word_before(typed, gap, WORD_ENDS);
  all->start = word;
  if (previous == gap || starts_with(previous, "= ")) {
    for (size_t i = 0; i < TALLY_ACTION_KINDS; i++)
      offer(all, memory_format("%s ", tally_actions[i].name));
    return 0;
  }
  if (starts_with(previous, "by ")) {
    for (size_t i = 0; i < TALLY_BY_KINDS; i++)
      offer(all, memory_copy_text(tally_by_keys[i].name ? tally_by_keys[i].name : "caller"));
    offer(all, memory_copy_text("stack"));
    return 0;
  }

  uint32_t role = starts_with(previous, "file ") ? TALLY_ROLE_FILE : TALLY_ROLE_FUNCTION;
  bool is_point = role == TALLY_ROLE_FUNCTION && !starts_with(previous, "in ");
  for (enum tally_point point = 0; is_point && point < TALLY_POINT_KINDS; point++) {
    char *prefix = memory_format("%s:", tally_points[point].name);
    if (starts_with(word, prefix) && word[strlen(prefix)] != ':') {
      role = role_after(point);
      word += strlen(prefix);
      is_point = false;
      free(prefix);
    } else {
      offer(all, prefix);
    }
  }
  all->start = word_before(word, word + strlen(word), ",!");
  return role;
}

void completions_print(FILE *stream, const char *typed, const struct inventory *inventories,
                       size_t count) {
  struct completions all = {.stream = stream};
  struct name_cursor names = {inventories, count, offer_words(&all, typed), 0};
  while (name_cursor_next(&names)) {
    /* A name that a shell or a rule would read as syntax is offered as far as that. */
    char *name = name_cursor_typed(&names);
    name[strcspn(name, WORD_ENDS "\"'`$\\!&|<>()[]{}*?#,")] = '\0';
    offer(&all, name);
  }
  struct offer *each = all.offered;
  HASH_CLEAR(hh, all.offered);
  for (struct offer *next; each; each = next) {
    next = each->hh.next;
    free(each->text);
    free(each);
  }
}
